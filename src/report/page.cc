#include "report/page.h"

#include <fmt/core.h>

#include "base/text.h"

namespace churnlab {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #566273; --paper: #fff; --panel: #f3f6fa;
  --rule: #d9dfe8; --real: #1f63b4; --synthetic: #c2570c; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a3aebd; --paper: #14181f; --panel: #1e2530; --rule: #333d4b;
    --real: #6aa9f4; --synthetic: #f5a25d; } }
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 58rem; color: var(--ink);
  background: var(--paper); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25; }
h2 { margin: 2.2rem 0 .3rem; font-size: 1.2rem; break-after: avoid; }
h3 { margin: 1.5rem 0 .2rem; font-size: 1.02rem; break-after: avoid; }
.soft, figcaption small, td small { color: var(--soft); }
p { margin: .3rem 0 .8rem; }
li { margin: .35rem 0; }
.findings { margin-top: 1.2rem; padding: .8rem 1.1rem; background: var(--panel);
  border-left: 4px solid var(--real); }
.lead { font-size: 1.15rem; font-weight: 600; }
ul { margin: 0; padding-left: 1.2rem; }
table { width: 100%; border-collapse: collapse; font-size: .93rem; }
th, td { padding: .4rem .5rem .4rem 0; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top; }
th, .number, .word { overflow-wrap: normal; }
td small { display: block; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-weight: 600; font-size: .93rem; }
.gains { max-width: 36rem; }
.columns { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)); }
svg { display: block; width: 100%; height: auto; }
text { fill: var(--soft); font-size: 11px; }
.end { text-anchor: end; } .middle { text-anchor: middle; } .small { font-size: 9px; }
.strong { fill: var(--ink); font-weight: 600; stroke: var(--paper); stroke-width: 5; paint-order: stroke; }
polyline { fill: none; }
.grid { stroke: var(--rule); }
.chance { stroke: var(--soft); stroke-dasharray: 5 4; }
.curve { stroke: var(--real); stroke-width: 2.5; stroke-linejoin: round; }
.real { fill: var(--real); }
.synthetic { fill: none; stroke: var(--synthetic); stroke-width: 1.3; }
.gain { fill: var(--real); stroke: var(--real); } .loss { fill: var(--synthetic); stroke: var(--synthetic); }
.unsure { fill: var(--paper); stroke: var(--soft); }
.series0 { stroke: var(--real); fill: var(--real); } .series1 { stroke: var(--synthetic); fill: var(--synthetic); }
.series2 { stroke: #2a9160; fill: #2a9160; } .series3 { stroke: #a05cc8; fill: #a05cc8; }
.pair { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); }
.plot { max-width: 44rem; } .importance { max-width: 22rem; }
.wide { overflow-x: auto; } .wide td { white-space: nowrap; padding-block: .2rem; }
summary { margin: .5rem 0; cursor: pointer; font-weight: 600; }
.meter { width: 50%; white-space: nowrap; }
.meter span { display: inline-block; height: .75em; background: var(--real); }
.network svg { width: auto; max-width: 100%; margin: auto; }
.network .graph > polygon { fill: none; stroke: none; }
.network text { fill: var(--ink); font-size: 12px; }
.network .node path { fill: var(--paper); }
.network .member path { fill: var(--panel); stroke: var(--real); }
.network .target path { fill: var(--ink); }
.network .target text { fill: var(--paper); font-weight: 600; }
.network .edge path { stroke: var(--soft); }
.network .edge polygon { fill: var(--soft); stroke: var(--soft); }
)css";

}  // namespace

std::string Html(std::string_view text) { return EscapeMarkup(Printable(text)); }

std::string List(std::span<const std::string> items) {
  std::string html = "<ul>\n";
  for (const std::string& item : items) html += fmt::format("<li>{}</li>\n", Html(item));
  return html + "</ul>";
}

std::string Section(std::string_view question, std::string_view how_to_read,
                    const std::string& body, int level) {
  return fmt::format("<h{0}>{1}</h{0}>\n<p class=\"soft\">{2}</p>\n{3}\n", level, Html(question),
                     Html(how_to_read), body);
}

std::string Figure(std::string_view style, const std::string& caption, const std::string& svg) {
  return fmt::format("<figure class=\"{}\"><figcaption>{}</figcaption>{}</figure>\n", style,
                     Html(caption), svg);
}

std::string Opening(std::string_view title, std::string_view subject,
                    std::span<const std::string> findings, std::span<const std::string> warnings) {
  std::string html = fmt::format(
      "<h1>{}</h1>\n<p class=\"soft\">{}</p>\n"
      "<div class=\"findings\"><p class=\"lead\">{}</p>\n{}</div>\n",
      Html(title), Html(subject), Html(findings.front()), List(findings.subspan(1)));
  if (warnings.empty()) return html;
  return html + Section("What needs a second look?",
                        "Warnings from reading and screening the table.", List(warnings));
}

std::string TitleFor(std::string_view kind, const std::string& table) {
  return fmt::format("{}: {}", kind, table.substr(table.rfind('/', table.find(" (sheet ")) + 1));
}

std::string Page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     Html(title), kStyle, body);
}

}  // namespace churnlab

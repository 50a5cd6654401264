#include "report/page.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/html.h"

namespace churnlab {
namespace {

// The style sheet of every page. A second series differs in shape or fill as well as in colour.
constexpr std::string_view kStyleSheet = R"css(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #566273; --paper: #fff; --panel: #f3f6fa;
  --rule: #d9dfe8; --real: #1f63b4; --synthetic: #b84f08; --alert: #b3261e; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a3aebd; --paper: #14181f; --panel: #1e2530; --rule: #333d4b;
    --real: #6aa9f4; --synthetic: #f5a25d; --alert: #ff9d94; } }
* { box-sizing: border-box; print-color-adjust: exact; }
body { margin: 0 auto; padding: 2rem 1rem 3rem; max-width: 62rem; color: var(--ink);
  background: var(--paper); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: clamp(1.4rem, 5vw, 2rem); line-height: 1.2; }
h2 { margin: 3rem 0 .5rem; padding-top: 1rem; border-top: 2px solid var(--ink); font-size: 1.35rem;
  line-height: 1.25; }
h3 { margin: 1.6rem 0 .2rem; font-size: 1.05rem; line-height: 1.3; }
h2, h3, .how, summary { break-after: avoid; }
p { margin: .3rem 0 .8rem; }
a { color: var(--real); }
ul { margin: 0; padding-left: 1.2rem; }
li { margin: .35rem 0; }
code { font-size: .85rem; }
summary { margin: 1rem 0 .5rem; cursor: pointer; font-weight: 600; color: var(--real); }
.soft, .how, small { color: var(--soft); }
.how { font-size: .9rem; }
.kind { margin: 0 0 .2rem; color: var(--real); font-size: .85rem; font-weight: 700;
  letter-spacing: .06em; text-transform: uppercase; }
.cards { display: grid; gap: .7rem; margin: 1.2rem 0;
  grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); }
.cards div { padding: .8rem 1rem; border-radius: .5rem; background: var(--panel); font-size: .9rem;
  line-height: 1.3; }
.cards b { display: block; margin-bottom: .2rem; font-size: clamp(1.35rem, 5vw, 1.9rem); line-height: 1.15; }
dl { display: grid; grid-template-columns: 10rem 1fr; margin: 0; }
dt, dd { margin: 0; padding: .5rem 0; border-top: 1px solid var(--rule); }
dt { padding-right: .8rem; font-weight: 600; }
dt.alert { color: var(--alert); } dt.alert::before { content: "▲ "; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; padding-top: .8rem; font-size: .9rem;
  border-top: 1px solid var(--rule); }
.terms { padding: .6rem .9rem; border-left: 3px solid var(--real); background: var(--panel); font-size: .93rem; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .35rem .6rem .35rem 0; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
tr, figure, .cards, .pair > section { break-inside: avoid; }
th, .number, .word { overflow-wrap: normal; }
td small { display: block; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.wide { overflow-x: auto; } .wide td { white-space: nowrap; padding-block: .2rem; }
.pair { display: grid; gap: 0 2.5rem;
  grid-template-columns: repeat(auto-fill, minmax(min(max(19rem, 40%), 100%), 1fr)); }
.columns { display: grid; gap: 1.2rem 2rem; grid-template-columns: repeat(auto-fill, minmax(min(16rem, 100%), 1fr)); }
figure { margin: 0 0 .6rem; max-width: 30rem; }
figcaption { font-weight: 600; font-size: .93rem; }
svg { display: block; width: 100%; height: auto; }
text { fill: var(--soft); font-size: 11px; }
.end { text-anchor: end; } .middle { text-anchor: middle; } .small { font-size: 9.5px; }
.name { fill: var(--ink); }
.strong { fill: var(--ink); font-weight: 600; stroke: var(--paper); stroke-width: 4; paint-order: stroke;
  stroke-linejoin: round; }
polyline { fill: none; }
.grid { stroke: var(--rule); }
.chance { stroke: var(--soft); stroke-dasharray: 5 4; }
.mark { stroke: var(--ink); stroke-width: 1.2; }
.curve { stroke: var(--real); stroke-width: 2.5; stroke-linejoin: round; }
.band { fill: var(--real); opacity: .16; }
.real { fill: var(--real); }
.synthetic { fill: none; stroke: var(--synthetic); stroke-width: 1.3; }
.gain { fill: var(--real); stroke: var(--real); } .loss { fill: var(--synthetic); stroke: var(--synthetic); }
.unsure { fill: var(--paper); stroke: var(--soft); }
.ring { fill: none; stroke: var(--ink); stroke-width: 1.5; r: 6px; }
.series0 { stroke: var(--real); fill: var(--real); } .series1 { stroke: var(--synthetic); fill: var(--synthetic); }
.series2 { stroke: #2a9160; fill: #2a9160; } .series3 { stroke: #a05cc8; fill: #a05cc8; }
polyline[class^=series] { fill: none; } text[class*=series] { stroke: none; font-size: 13px; }
[class*=dashes] { stroke-width: 2; } .dashes1 { stroke-dasharray: 7 3; } .dashes2 { stroke-dasharray: 2 2; }
.dashes3 { stroke-dasharray: 8 2 2 2; }
.network { max-width: none; overflow-x: auto; }
.network svg { width: auto; max-width: max(100%, 40rem); max-height: 36rem; margin: auto; }
.network .graph > polygon { fill: none; stroke: none; }
.network text { fill: var(--ink); font-size: 12px; }
.network .node path { fill: var(--paper); }
.network .member path { fill: var(--panel); stroke: var(--real); }
.network .target path { fill: var(--ink); }
.network .target text { fill: var(--paper); font-weight: 600; }
.network .edge path { stroke: var(--soft); }
.network .edge polygon { fill: var(--soft); stroke: var(--soft); }
@media screen and (max-width: 36rem) {
  dl { display: block; } dt { padding-bottom: 0; } dd { padding-top: 0; border: 0; }
  table { font-size: .84rem; } }
@media print {
  html { font-size: 13px; } body { max-width: none; padding: 0; font-size: 1rem; }
  nav { display: none; } ::details-content { content-visibility: visible; }
  .wide td { white-space: normal; } .network svg { max-height: 20cm; } }
)css";

std::string Opening(const Page& page) {
  std::string html =
      fmt::format("{}<h1>{}</h1>\n{}<div class=\"cards\">\n", Paragraph(page.kind, "kind"),
                  Html(FileName(page.table)), Paragraph(page.subject, "soft"));
  for (const auto& [figure, caption] : page.cards)
    html += fmt::format("<div><b>{}</b>{}</div>\n", Html(figure), Html(caption));
  html += "</div>\n<dl>\n";
  for (const Finding& finding : page.findings) {
    html += fmt::format("<dt{}>{}</dt><dd>{}</dd>\n", finding.alert ? " class=\"alert\"" : "",
                        Html(finding.topic), Html(finding.text));
  }
  return html + "</dl>\n";
}

std::string Record(const RunRecord& run) {
  std::string html = "<dl><dt>Version</dt><dd>churnlab " CHURNLAB_VERSION "</dd>\n";
  if (!run.command.empty())
    html += fmt::format("<dt>Command</dt><dd><code>{}</code></dd>\n", Html(run.command));
  for (const auto& [name, sha256] : run.inputs) {
    html += fmt::format("<dt>Input</dt><dd>{}<br><code>{}</code></dd>\n", Html(FileName(name)),
                        sha256.empty() ? "Not a file, so no checksum" : "SHA-256 " + Html(sha256));
  }
  return html + "</dl>\n";
}

}  // namespace

std::string Render(Page page, const RunRecord& run) {
  if (!page.warnings.empty()) {
    page.findings.push_back({"Warnings",
                             fmt::format("Reading and screening raised {}, given at the end.",
                                         Counted(page.warnings.size(), "warning")),
                             true});
    page.chapters.push_back({"Warnings", "What needs a second look?", List(page.warnings)});
  }
  page.chapters.push_back(
      {"Methods", "How was this made?",
       page.methods_body +
           Paragraph("This page holds real values, and is as confidential as the table.") +
           Record(run)});
  std::string contents;
  std::string chapters;
  for (size_t i = 0; i < page.chapters.size(); ++i) {
    const Page::Chapter& chapter = page.chapters[i];
    if (chapter.body.empty()) continue;
    contents += fmt::format("<a href=\"#part{}\">{}</a>\n", i, Html(chapter.name));
    chapters +=
        fmt::format("<h2 id=\"part{}\">{}</h2>\n{}", i, Html(chapter.question), chapter.body);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}: {}</title>
<style>{}</style>
</head>
<body>
{}<nav>
{}</nav>
{}</body>
</html>
)",
                     Html(page.kind), Html(FileName(page.table)), kStyleSheet, Opening(page),
                     contents, chapters);
}

}  // namespace churnlab

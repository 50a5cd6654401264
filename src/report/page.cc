#include "report/page.h"

#include <fmt/format.h>

#include "base/checksum.h"
#include "base/text.h"
#include "report/assets/assets.h"
#include "report/glossary.h"
#include "report/html.h"

namespace churnlab {
namespace {

std::string AnswersOf(const Page& page) {
  std::string html;
  for (const auto& [question, figure, findings, chapter] : page.answers) {
    const auto place =
        std::ranges::find(page.chapters, chapter, &Page::Chapter::name) - page.chapters.begin();
    html += fmt::format("<section><h2><a href=\"#part{}\">{}</a></h2><b>{}</b>\n", place,
                        Html(question), Html(figure));
    for (const Finding& finding : findings)
      html += Paragraph(finding.text, finding.alert ? "alert" : "");
    html += "</section>\n";
  }
  return "<div class=\"answers\">\n" + html + "</div>\n";
}

std::string CardsOf(const Page& page) {
  std::string html;
  for (const auto& [figure, caption] : page.cards)
    html += fmt::format("<div><b>{}</b>{}</div>\n", Html(figure), Html(caption));
  return "<div class=\"cards\">\n" + html + "</div>\n";
}

std::string Opening(const Page& page) {
  std::string html = fmt::format("{}<h1>{}</h1>\n{}{}<dl>\n", Paragraph(page.kind, "kind"),
                                 Html(FileName(page.table)), Paragraph(page.subject, "soft"),
                                 page.answers.empty() ? CardsOf(page) : AnswersOf(page));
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
    page.findings.push_back(
        {"Warnings", "Something in the table needs a second look. See the end of the page.", true});
    page.chapters.push_back({"Warnings", "What needs a second look?", List(page.warnings)});
  }
  page.chapters.push_back(
      {"Methods", "How was this made?",
       page.methods_body +
           Paragraph("This page holds real values, and is as confidential as the table.") +
           Record(run)});
  const std::string opening = Opening(page);
  std::string all = opening;
  for (const Page::Chapter& chapter : page.chapters) all += chapter.body;
  page.chapters.push_back({"Words", "What do the words mean?", GlossaryFor(all)});
  std::string contents;
  std::string chapters;
  for (size_t i = 0; i < page.chapters.size(); ++i) {
    const Page::Chapter& chapter = page.chapters[i];
    if (chapter.body.empty()) continue;
    contents += fmt::format("<a href=\"#part{}\">{}</a>\n", i, Html(chapter.name));
    chapters +=
        fmt::format("<h2 id=\"part{}\">{}</h2>\n{}", i, Html(chapter.question), chapter.body);
  }
  const bool is_live = HasPart(chapters, "<script");
  const std::string policy = fmt::format(
      "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src "
      "'sha256-{}'{}",
      Sha256InBase64(kStyleSheet),
      is_live ? fmt::format("; script-src 'sha256-{}'; require-trusted-types-for 'script'",
                            Sha256InBase64(kScript))
              : "");
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}: {}</title>
<style>{}</style>
</head>
<body>
{}<nav>
{}</nav>
{}{}</body>
</html>
)",
                     policy, Html(page.kind), Html(FileName(page.table)), kStyleSheet, opening,
                     contents, chapters,
                     is_live ? fmt::format("<script type=\"module\">{}</script>\n", kScript) : "");
}

}  // namespace churnlab

#include "report/audit_page.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/audit_findings.h"
#include "report/charts.h"
#include "report/page.h"
#include "table/columns.h"

namespace churnlab {
namespace {

constexpr const char* kHowToReadGaps =
    "A square is a pair of columns, and is darker the more their association differs from that in "
    "the training rows; a gap of 0.2 is darkest. Real held-out rows show what chance alone does.";

// The audits share their real rows.
std::string FiguresTable(std::span<const AuditSummary> audits,
                         std::vector<AuditFigure> (*figures_of)(const AuditSummary&), bool named) {
  const auto cell = [](const char* tag, const std::string& text) {
    return fmt::format("<{0} class=\"number\">{1}</{0}>", tag, Html(text));
  };
  std::string html = "<table><tr><th>Measure</th>";
  for (const AuditSummary& audit : audits) html += cell("th", named ? audit.name : "Synthetic");
  html += cell("th", "Real") + "</tr>\n";
  for (const AuditFigure& row : figures_of(audits.front())) {
    html += fmt::format("<tr><td>{}<small>{}</small></td>", Html(row.title), Html(row.meaning));
    for (const AuditSummary& audit : audits) {
      std::string text;
      for (const AuditFigure& figure : figures_of(audit)) {
        if (figure.title == row.title) text = figure.synthetic;
      }
      html += cell("td", text);
    }
    html += cell("td", row.holdout) + "</tr>\n";
  }
  return html + "</table>";
}

// The maps show the same columns: all, or those with the widest gaps in the first audit.
std::string GapMaps(std::span<const AuditSummary> audits, bool named) {
  constexpr size_t kMostColumns = 24;
  const AuditSummary& first = audits.front();
  const size_t width = first.columns.size();
  std::vector<double> widest(width);
  for (size_t i = 0; i < width * width; ++i)
    widest[i / width] = std::max(widest[i / width], first.fidelity.association_gaps[i]);
  RowList shown = AllRows(width);
  std::stable_sort(shown.begin(), shown.end(),
                   [&](size_t a, size_t b) { return widest[a] > widest[b]; });
  shown.resize(std::min(width, kMostColumns));
  std::sort(shown.begin(), shown.end());
  const auto map = [&](const std::string& caption, const Fidelity& fidelity) {
    std::vector<double> gaps;
    for (const size_t a : shown) {
      for (const size_t b : shown) gaps.push_back(fidelity.association_gaps[a * width + b]);
    }
    return Figure("", caption, HeatMap(Take(first.columns, shown), gaps, /*darkest=*/0.2));
  };
  std::string maps;
  for (const AuditSummary& audit : audits)
    maps += map(named ? audit.name : "Synthetic rows", audit.fidelity);
  return "<div class=\"pair\">" + maps + map("Real held-out rows", first.holdout_fidelity) +
         "</div>";
}

std::string FigureSections(std::span<const AuditSummary> audits, bool named) {
  const std::string real =
      "The last column is what real held-out rows score, as a perfect generator's would.";
  std::string html = Section("Do the synthetic rows look real?", real,
                             FiguresTable(audits, FidelityFigures, named)) +
                     Section("Do they give real customers away?", real,
                             FiguresTable(audits, PrivacyFigures, named));
  if (audits.front().columns.size() < 2) return html;
  return html + Section("Do their columns go together as the real ones do?", kHowToReadGaps,
                        GapMaps(audits, named));
}

std::string DistributionsSection(std::span<const Distribution> distributions) {
  // Keeps a very wide table's page small enough to send.
  constexpr size_t kMostCharts = 150;
  std::string how_to_read =
      "In each pair the solid bar is the share of real rows, and the outlined bar that of "
      "synthetic rows.";
  if (distributions.size() > kMostCharts) {
    how_to_read += fmt::format(" These are the first {} of {} columns.", kMostCharts,
                               Grouped(distributions.size()));
    distributions = distributions.first(kMostCharts);
  }
  std::string figures;
  for (const Distribution& distribution : distributions)
    figures += Figure("", distribution.column, DistributionChart(distribution));
  return Section("Does each synthetic column look like the real one?", how_to_read,
                 "<div class=\"columns\">\n" + figures + "</div>");
}

std::string ExamplesSection(const Table& examples) {
  constexpr size_t kMostColumns = 40;
  std::string rows;
  for (size_t c = 0; c < std::min(examples.columns.size(), kMostColumns); ++c) {
    const Column& column = examples.columns[c];
    rows += fmt::format("<tr><th>{}</th>", Html(Shorten(column.spec.name, 40)));
    for (size_t row = 0; row < column.size(); ++row)
      rows += fmt::format("<td>{}</td>", Html(Shorten(column.Text(row), 24)));
    rows += "</tr>\n";
  }
  return Section("What does a synthetic customer look like?",
                 "Each column is one, picked at random.",
                 "<div class=\"wide\"><table>" + rows + "</table></div>");
}

}  // namespace

std::string AuditSections(const AuditSummary& audit) {
  return FigureSections({&audit, 1}, /*named=*/false) + DistributionsSection(audit.distributions) +
         ExamplesSection(audit.examples);
}

std::string AuditsSection(std::span<const AuditSummary> audits) {
  if (audits.empty()) return "";
  std::vector<std::string> verdicts;
  for (const AuditSummary& audit : audits) verdicts.push_back(audit.name + ". " + Verdict(audit));
  return Section("Would each generator's rows pass an audit?",
                 "From the first split. " + DescribeSamples(audits.front()), List(verdicts)) +
         FigureSections(audits, /*named=*/true);
}

std::string ToHtml(const AuditSummary& audit) {
  const std::string title = TitleFor("Synthetic table audit", audit.name);
  const std::string method = fmt::format(
      "churnlab {}. Numbers are scaled to their training range, and a differing level counts as "
      "that whole range. For privacy, half the held-out rows stand in for synthetic ones, with the "
      "other half as their control. This page holds real values, and is as confidential as the "
      "table.",
      CHURNLAB_VERSION);
  return Page(title, Opening(title, Counted(audit.columns.size(), "column") + " audited.",
                             Findings(audit), audit.warnings) +
                         AuditSections(audit) + Section("How was this made?", method, ""));
}

}  // namespace churnlab

#include "report/audit_page.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "data/table/columns.h"
#include "report/audit_findings.h"
#include "report/charts.h"
#include "report/html.h"
#include "report/page.h"

namespace churnlab {
namespace {

constexpr const char* kHowToReadFigures =
    "The last column is what real held-out rows score, as a perfect generator's would.";
constexpr const char* kHowToReadGaps =
    "A square is a pair of columns, and is stronger the more their association differs from that "
    "in the training rows; a gap of 0.2 is solid. Real held-out rows show what chance alone does.";

// The audits share their real rows.
std::string FiguresTable(std::span<const AuditSummary> audits,
                         std::vector<AuditFigure> (*figures_of)(const AuditSummary&), bool named) {
  TextRows rows = {{"Measure"}};
  for (const AuditSummary& audit : audits) rows.back().push_back(named ? audit.name : "Synthetic");
  rows.back().emplace_back("Real");
  for (const AuditFigure& row : figures_of(audits.front())) {
    rows.push_back({fmt::format("{}\n{}", row.title, row.meaning)});
    for (const AuditSummary& audit : audits) {
      std::string& text = rows.back().emplace_back();
      for (const AuditFigure& figure : figures_of(audit)) {
        if (figure.title == row.title) text = figure.synthetic;
      }
    }
    rows.back().push_back(row.holdout);
  }
  return HtmlTable(rows, 'l' + std::string(audits.size() + 1, 'r'));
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
  std::ranges::stable_sort(shown, [&](size_t a, size_t b) { return widest[a] > widest[b]; });
  shown.resize(std::min(width, kMostColumns));
  std::ranges::sort(shown);
  const auto map = [&](const std::string& caption, const Fidelity& fidelity) {
    std::vector<double> gaps;
    for (const size_t a : shown) {
      for (const size_t b : shown) gaps.push_back(fidelity.association_gaps[a * width + b]);
    }
    return Figure(HeatMap(Take(first.columns, shown), gaps, /*darkest=*/0.2), caption);
  };
  std::string maps;
  for (const AuditSummary& audit : audits)
    maps += map(named ? audit.name : "Synthetic rows", audit.fidelity);
  return Pair(maps + map("Real held-out rows", first.holdout_fidelity));
}

std::string PrivacySection(std::span<const AuditSummary> audits, bool named) {
  return Section("Do the rows give real customers away?", kHowToReadFigures,
                 FiguresTable(audits, PrivacyFigures, named));
}

std::string FidelitySections(std::span<const AuditSummary> audits, bool named) {
  std::string html = Section("How close are the rows to real ones?", kHowToReadFigures,
                             FiguresTable(audits, FidelityFigures, named));
  if (audits.front().columns.size() < 2) return html;
  return html + Section("Do their columns go together as the real ones do?", kHowToReadGaps,
                        GapMaps(audits, named));
}

std::string DistributionsSection(std::span<const Distribution> distributions) {
  // Keeps a very wide table's page small enough to send.
  constexpr size_t kMostBytes = 400'000;
  std::string figures;
  size_t shown = 0;
  for (; shown < distributions.size() && figures.size() < kMostBytes; ++shown)
    figures += Figure(DistributionChart(distributions[shown]), distributions[shown].column);
  std::string how_to_read =
      "In each pair the solid bar is the share of real rows, and the outlined bar that of "
      "synthetic rows.";
  if (shown < distributions.size())
    how_to_read +=
        fmt::format(" These are the first {} of {} columns.", shown, Grouped(distributions.size()));
  return Section("Does each synthetic column look like the real one?", how_to_read,
                 Columns(figures));
}

std::string ExamplesSection(const Table& examples) {
  constexpr size_t kMostColumns = 40;
  if (examples.columns.empty()) return "";
  TextRows rows = {{"Column"}};
  for (size_t row = 1; row <= examples.rows(); ++row) rows.back().push_back(std::to_string(row));
  for (size_t c = 0; c < std::min(examples.columns.size(), kMostColumns); ++c) {
    const Column& column = examples.columns[c];
    rows.push_back({Shorten(Printable(column.spec.name), 40)});
    for (size_t row = 0; row < column.size(); ++row)
      rows.back().push_back(Shorten(Printable(column.Text(row)), 24));
  }
  return Section("What does a synthetic customer look like?",
                 "Each numbered column is one, picked at random. A value that happens to be a real "
                 "customer's rare one is hidden.",
                 Wide(HtmlTable(rows, std::string(examples.rows() + 1, 'l'))));
}

std::string RulesSection(const AuditSummary& audit) {
  constexpr size_t kMostRules = 200;
  if (audit.rules.empty()) return "";
  TextRows rows = RuleRows(audit);
  rows.resize(std::min(rows.size(), kMostRules + 1));
  return Section(
      "Do the rows keep the real table's rules?",
      fmt::format(
          "Each figure is the share of rows that obey the rule, of those that it bears on.{}",
          audit.rules.size() > kMostRules ? " The JSON has the rest." : ""),
      HtmlTable(rows, "lrr"));
}

std::string HistoriesSection(const AuditSummary& audit) {
  if (!audit.histories) return "";
  return Section(
      "Do the customers' histories run as real ones do?",
      "Each customer's rows are taken in the order of time. The two columns should be alike.",
      HtmlTable(HistoryRows(*audit.histories), "lrr"));
}

std::string LikenessSections(const AuditSummary& audit) {
  return FidelitySections({&audit, 1}, /*named=*/false) + RulesSection(audit) +
         HistoriesSection(audit) + DistributionsSection(audit.distributions) +
         ExamplesSection(audit.examples);
}

Page::Card OutcomeCard(const AuditSummary& audit) {
  constexpr std::array kTitles = {"Passes", "Fails", "Inconclusive"};
  return {kTitles.at(static_cast<size_t>(audit.Outcome())),
          audit.Leaks()           ? "It copies customers: do not share it"
          : audit.rows_needed > 0 ? "Too few rows to see copying"
                                  : "No clear sign of copying customers"};
}

}  // namespace

std::string BriefAuditChapter(const AuditSummary& audit) {
  return List(TextsOf(Findings(audit))) +
         Folded("The privacy figures", PrivacySection({&audit, 1}, /*named=*/false)) +
         Folded("The copy beside the real table", LikenessSections(audit));
}

std::string AuditsChapter(std::span<const AuditSummary> audits) {
  if (audits.empty()) return "";
  std::vector<std::string> verdicts;
  for (const AuditSummary& audit : audits) verdicts.push_back(audit.name + ". " + Verdict(audit));
  return Paragraph("From the first split. " + DescribeSamples(audits.front()), "how") +
         List(verdicts) + PrivacySection(audits, /*named=*/true) +
         FidelitySections(audits, /*named=*/true);
}

std::string ToHtml(const AuditSummary& audit, const RunRecord& run) {
  return Render(
      {.kind = "Synthetic table audit",
       .table = audit.name,
       .subject = Counted(audit.columns.size(), "column") + " audited.",
       .cards = {OutcomeCard(audit),
                 {Percent(audit.privacy.exact_copy_share),
                  fmt::format("of its rows equal a training row, beside {} of fresh real ones",
                              Percent(audit.holdout_privacy.exact_copy_share))},
                 {fmt::format("{:.2f}", audit.fidelity.detector_auc),
                  "is how well a classifier spots its rows; 0.5 is not at all, and 1 always"}},
       .findings = Findings(audit),
       .warnings = audit.warnings,
       .chapters = {{"Privacy", "Is the table safe to share?",
                     PrivacySection({&audit, 1}, /*named=*/false)},
                    {"Likeness", "Does it look like the real one?", LikenessSections(audit)}},
       .methods_body = Paragraph(
           "Numbers are scaled to their training range, and a differing level counts as that whole "
           "range. For privacy, half the held-out rows stand in for synthetic ones, with the other "
           "half as their control.")},
      run);
}

}  // namespace churnlab

#include "report/findings.h"

#include <fmt/core.h>

#include "base/text.h"

namespace churnlab {

std::string Percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.095 ? 1 : 0);
}

std::string DescribeTable(const TableSummary& table) {
  std::string text = fmt::format("{} and {}.", Counted(table.rows, "row"),
                                 Counted(table.columns.size(), "column"));
  if (table.positive.empty()) return text;
  return fmt::format(
      "{} {} ({}) are customers who left: {} is {}.", text, Grouped(table.positives),
      Percent(static_cast<double>(table.positives) / static_cast<double>(table.labelled)),
      Quote(table.target), Quote(table.positive));
}

std::string DescribeSkill(const Metrics& metrics) {
  const std::string auc =
      fmt::format("AUC {:.3f}, 95% interval {:.3f} to {:.3f}; guessing scores 0.5",
                  metrics.auc.value, metrics.auc.low, metrics.auc.high);
  if (metrics.auc.low <= 0.5)
    return fmt::format("The model shows no clear skill at telling who will leave ({}).", auc);
  return fmt::format(
      "The riskiest tenth of customers holds {} of those who left, {:.1f} times what a random "
      "tenth would ({}).",
      Percent(metrics.gains[10]), metrics.top_decile_lift.value, auc);
}

std::string DescribeValidation(const TrainingSummary& training) {
  std::string text =
      training.tested_from.empty()
          ? "Measured by five-fold cross-validation: each row was scored by a model that never saw "
            "it."
          : fmt::format(
                "Measured on the {} from {} on, by models trained on earlier periods and other "
                "customers.",
                Counted(training.metrics.rows, "row"), Printable(training.tested_from));
  if (training.table.groups < training.table.rows) {
    text +=
        fmt::format(" The rows form {} groups, and each group stayed on one side of every split.",
                    Grouped(training.table.groups));
  }
  return text;
}

std::vector<std::string> Findings(const TrainingSummary& training) {
  std::vector<std::string> findings = {DescribeSkill(training.metrics),
                                       DescribeValidation(training)};
  std::vector<std::string> leaks;
  for (const ColumnSummary& column : training.table.columns) {
    if (column.role == Role::kLeak) leaks.push_back(column.name);
  }
  const std::string ask =
      "columns used were known before the customers left; one filled in afterwards makes any model "
      "look good.";
  findings.push_back(
      leaks.empty() ? "Check that all the " + ask
                    : fmt::format("Set aside for giving the answer away: {}. Check that the {}",
                                  QuoteList(leaks, 5), ask));
  return findings;
}

std::vector<std::string> Findings(const AnalysisSummary& analysis) {
  std::vector<std::string> findings = Findings(analysis.training);
  findings.insert(findings.begin() + 2,
                  fmt::format("{} of the {} customers who have not left are marked for contact. "
                              "They are the riskiest tenth; no costs or values were weighed.",
                              Grouped(analysis.contacts), Grouped(analysis.remaining)));
  findings.emplace_back(
      "The synthetic copy was learnt from real customers and has had no privacy audit. Do not "
      "treat it as anonymous.");
  return findings;
}

}  // namespace churnlab

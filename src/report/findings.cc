#include "report/findings.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/audit_findings.h"
#include "report/study_findings.h"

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

std::string DescribeDrivers(const NetworkSummary& network) {
  std::vector<std::string> names;
  for (const Driver& driver : network.drivers) names.push_back(driver.column);
  const std::string target = Quote(network.graph.target);
  if (names.empty())
    return fmt::format("The network finds no column clearly related to {}.", target);
  return fmt::format("In the network, {} depends directly on {}: its Markov blanket{}.", target,
                     QuoteList(names, 8), names.size() > 1 ? ", most important first" : "");
}

std::string CompareBlanket(const AnalysisSummary& analysis) {
  const auto auc = [](const Metrics& metrics) {
    return fmt::format("{:.3f} ({:.3f} to {:.3f})", metrics.auc.value, metrics.auc.low,
                       metrics.auc.high);
  };
  std::string text = fmt::format(
      "A blanket alone, found afresh in each fold, has a cross-validated AUC of {}, beside {} for "
      "the full model.",
      auc(analysis.blanket_metrics), auc(analysis.training.metrics));
  if (analysis.blanket_metrics.auc.high >= analysis.training.metrics.auc.low) return text;
  text += " So the network misses something: it sees numbers only in bins";
  std::vector<std::string> gappy;
  for (const ColumnSummary& column : analysis.training.table.columns) {
    if (column.role == Role::kFeature && column.missing > 0) gappy.push_back(column.name);
  }
  if (gappy.empty()) return text + '.';
  return fmt::format("{}, and learns nothing from a cell's being blank, as in {}.", text,
                     QuoteList(gappy, 5));
}

std::string DescribeSegment(const Segment& segment) {
  return fmt::format("Of the {} customers whose {}, {} left.", Grouped(segment.rows),
                     segment.description, Percent(segment.Rate()));
}

std::vector<std::string> Findings(const TrainingSummary& training) {
  std::vector<std::string> findings = {DescribeSkill(training.metrics),
                                       DescribeValidation(training)};
  const auto is_feature = [](const ColumnSummary& column) { return column.role == Role::kFeature; };
  if (const auto& used = training.columns_used;
      !used.empty() && std::ssize(used) < std::count_if(training.table.columns.begin(),
                                                        training.table.columns.end(), is_feature))
    findings.push_back(fmt::format("The model reads only {}.", QuoteList(used, 12)));
  if (training.strategy != training.chosen_strategy) {
    findings.push_back(fmt::format("For the saved model, {} chose the strategy {}.",
                                   training.strategy, training.chosen_strategy));
  }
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
  std::string drivers = DescribeDrivers(analysis.network);
  if (!analysis.network.segments.empty())
    drivers += ' ' + DescribeSegment(analysis.network.segments.front());
  findings.insert(findings.begin() + 3, drivers);
  if (!analysis.study.results.empty()) findings.push_back(Verdict(analysis.study));
  findings.push_back(fmt::format("Audit of the synthetic copy. {} Do not treat it as anonymous.",
                                 Verdict(analysis.audit)));
  return findings;
}

}  // namespace churnlab

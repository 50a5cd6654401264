#include "report/findings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "math/metrics/metrics.h"
#include "report/audit_findings.h"
#include "report/campaign_findings.h"
#include "report/experiment_findings.h"
#include "report/lifetime_findings.h"
#include "report/log_findings.h"
#include "report/study_findings.h"

namespace churnlab {
namespace {

std::vector<std::string> ColumnsAs(const TableSummary& table, std::initializer_list<Role> roles) {
  std::vector<std::string> names;
  for (const ColumnSummary& column : table.columns) {
    if (std::ranges::count(roles, column.role) > 0) names.push_back(column.name);
  }
  return names;
}

Finding SetAside(const TableSummary& table) {
  std::string text;
  const auto add = [&](std::initializer_list<Role> roles, const char* one, const char* many) {
    const std::vector<std::string> names = ColumnsAs(table, roles);
    if (!names.empty())
      text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", Listed(names, 2),
                          names.size() == 1 ? one : many);
  };
  add({Role::kLeak}, "gives the answer away", "give the answer away");
  add({Role::kId}, "an identifier", "identifiers");
  add({Role::kPersonal}, "personal", "personal");
  add({Role::kConstant}, "never varies", "never vary");
  add({Role::kFreeText}, "free text", "free text");
  if (table.log) {
    if (!table.log->left_out.empty())
      text += (text.empty() ? "" : "; ") + Listed(table.log->left_out, 3) + " (may have changed)";
    return {"Set aside", "Not used: " + text + ". The rest come from what was known on each date."};
  }
  add({Role::kDropped, Role::kTime}, "as asked", "as asked");
  return {
      "Set aside",
      text.empty()
          ? "No column was set aside. Check that all were known before the customers left."
          : "Not used: " + text + ". Check that the rest were known before the customers left."};
}

Finding Drivers(const NetworkSummary& network) {
  std::vector<std::string> names;
  for (const Driver& driver : network.drivers) names.push_back(driver.column);
  if (names.empty()) return {"Drivers", "No column is clearly related to leaving."};
  names.resize(std::min<size_t>(names.size(), 3));
  return {"Drivers", fmt::format("Leaving goes most closely with {}.", Listed(names, 3))};
}

Finding Skill(const Metrics& metrics) {
  if (!ShowsSkill(metrics.auc)) return {"Track record", DescribeSkill(metrics), true};
  return {
      "Track record",
      fmt::format(
          "In tests the riskiest tenth held {} of leavers, {:.1f} times its share (AUC {:.2f}).",
          Percent(metrics.gains[10]), metrics.top_decile_lift.value, metrics.auc.value)};
}

void AddLogFindings(const TableSummary& table, std::vector<Finding>& findings) {
  if (!table.log) return;
  for (const Finding& finding : AgainstBaselines(*table.log)) findings.push_back(finding);
  findings.push_back(WhoHasLeft(*table.log));
}

void LeadWithUplift(const TrainingSummary& training, std::vector<Finding>& findings) {
  if (!training.uplift) return;
  std::vector<Finding> first = Findings(*training.uplift);
  first.push_back(
      {"Risks",
       "A risk is that of a customer who is left alone, and is learnt from the untreated."});
  findings.insert(findings.begin(), first.begin(), first.end());
}

// It leads all other findings, since they rest on it.
void LeadWithDoubt(const TrainingSummary& training, std::vector<Finding>& findings) {
  const std::optional<NearPerfection>& few = training.near_perfection;
  if (!few) return;
  const std::string alone =
      fmt::format("{} alone reach an AUC of {:.3f}", QuoteList(few->columns), few->auc);
  findings.insert(
      findings.begin(),
      {"Too good?",
       few->explained ? fmt::format("Do not trust this model yet. It is nearly perfect, and {}: "
                                    "check that each was known before the customer left.",
                                    alone)
                      : fmt::format("The model is nearly perfect, which is rare. No few columns "
                                    "explain that, though {}. Check when those were filled in.",
                                    alone),
       few->explained});
}

}  // namespace

std::vector<std::string> TextsOf(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  for (const Finding& finding : findings) texts.push_back(finding.text);
  return texts;
}

std::string DescribeTable(const TableSummary& table) {
  if (table.log) return DescribeLogs(*table.log);
  std::string text = fmt::format("{} and {}.", Counted(table.rows, "row"),
                                 Counted(table.columns.size(), "column"));
  if (table.positive.empty()) return text;
  return fmt::format("{} {} ({}) are customers who left: {} is {}.", text, Grouped(table.positives),
                     Percent(table.positives, table.labelled), Quote(table.target),
                     Quote(table.positive));
}

std::string DescribeSkill(const Metrics& metrics) {
  const std::string auc =
      fmt::format("AUC {:.3f}, 95% interval {:.3f} to {:.3f}; guessing scores 0.5",
                  metrics.auc.value, metrics.auc.low, metrics.auc.high);
  if (!ShowsSkill(metrics.auc))
    return fmt::format("The model shows no clear skill at telling who will leave ({}).", auc);
  return fmt::format(
      "The riskiest tenth of customers holds {} of those who left, {:.1f} times what a random "
      "tenth would ({}).",
      Percent(metrics.gains[10]), metrics.top_decile_lift.value, auc);
}

std::string DescribeValidation(const TrainingSummary& training) {
  if (training.table.log) {
    return fmt::format(
        "Measured forward, on the {} from {} on, having learnt only from outcomes that were known "
        "by then.",
        Counted(training.metrics.rows, "row"), training.tested_from);
  }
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

std::vector<Finding> Findings(const TrainingSummary& training) {
  std::vector<Finding> findings = {{"Track record", DescribeSkill(training.metrics)},
                                   {"Method", DescribeValidation(training)}};
  if (const auto& used = training.columns_used;
      !used.empty() && used.size() < ColumnsAs(training.table, {Role::kFeature}).size())
    findings.push_back({"Columns", fmt::format("The model reads only {}.", QuoteList(used, 12))});
  if (training.strategy != training.chosen_strategy) {
    findings.push_back({"Strategy", fmt::format("For the saved model, {} chose the strategy {}.",
                                                training.strategy, training.chosen_strategy)});
  }
  AddLogFindings(training.table, findings);
  findings.push_back(SetAside(training.table));
  LeadWithUplift(training, findings);
  LeadWithDoubt(training, findings);
  return findings;
}

std::vector<Finding> Findings(const AnalysisSummary& analysis) {
  const std::optional<ScoringSummary>& current = analysis.score;
  std::vector<Finding> findings =
      current ? Findings(*current) : Findings(analysis.campaign, analysis.training.table.name);
  findings.push_back(Drivers(analysis.network));
  if (analysis.survival) findings.push_back(HowLongTheyStay(*analysis.survival));
  findings.push_back(Skill(analysis.training.metrics));
  AddLogFindings(analysis.training.table, findings);
  findings.push_back(SetAside(analysis.training.table));
  if (!analysis.study.results.empty()) findings.push_back(BriefVerdict(analysis.study));
  if (analysis.HasSynthetic()) findings.push_back(BriefVerdict(analysis.audit));
  LeadWithUplift(analysis.training, findings);
  LeadWithDoubt(analysis.training, findings);
  return findings;
}

}  // namespace churnlab

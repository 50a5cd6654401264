#include "report/analysis_page.h"

#include <fmt/format.h>

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"
#include "jobs/exploration.h"
#include "report/audit_findings.h"
#include "report/audit_page.h"
#include "report/campaign_findings.h"
#include "report/charts.h"
#include "report/drivers_section.h"
#include "report/experiment_page.h"
#include "report/html.h"
#include "report/lifetime_page.h"
#include "report/live_parts.h"
#include "report/log_findings.h"
#include "report/model_sections.h"
#include "report/page.h"
#include "report/study_page.h"

namespace churnlab {
namespace {

const CampaignSummary& CampaignOf(const AnalysisSummary& analysis) {
  return analysis.score ? analysis.score->campaign : analysis.campaign;
}

// Takes the findings on those topics out of the list.
std::vector<Finding> TakeTopics(std::vector<Finding>& findings,
                                std::initializer_list<std::string_view> topics) {
  const auto is_taken = [&](const Finding& finding) { return IsOneOf(finding.topic, topics); };
  std::vector<Finding> taken;
  std::ranges::copy_if(findings, std::back_inserter(taken), is_taken);
  std::erase_if(findings, is_taken);
  return taken;
}

Page::Answer HowMany(const AnalysisSummary& analysis, std::vector<Finding>& findings) {
  const CampaignSummary& campaign = CampaignOf(analysis);
  const std::optional<LogSummary>& log = analysis.training.table.log;
  Page::Answer answer{"How many will leave?",
                      fmt::format("About {}{}", Grouped(std::llround(campaign.expected_leavers)),
                                  log ? " in " + log->horizon : ""),
                      TakeTopics(findings, {"At risk"}), "The campaign"};
  if (campaign.terms.value.empty()) {
    answer.findings.push_back({"", Message("Give [[value]] to see the money at risk.")});
  } else if (analysis.exploration) {
    answer.findings.push_back({"", fmt::format("That puts {} of value at risk{}.",
                                               Amount(analysis.exploration->list.value_at_risk),
                                               OverWhatTime(campaign.terms))});
  }
  return answer;
}

Page::Answer Why(const AnalysisSummary& analysis, std::vector<Finding>& findings) {
  const std::vector<Driver>& drivers = analysis.network.drivers;
  Page::Answer answer{"Why?",
                      drivers.empty() ? "No clear driver" : Shorten(drivers.front().column, 40),
                      TakeTopics(findings, {"Drivers"}), "Drivers"};
  if (const auto& reasons = CampaignOf(analysis).main_reasons; !reasons.empty())
    answer.findings.push_back({"", fmt::format("On the call list, the commonest reason is that {}.",
                                               Shorten(reasons.front().first, 120))});
  return answer;
}

Page::Answer HowFarToTrust(const AnalysisSummary& analysis, std::vector<Finding>& findings) {
  const Metrics& metrics = analysis.training.metrics;
  const bool has_skill = !TakeTopics(findings, {"Track record"}).front().alert;
  Page::Answer answer{"How far to trust it?",
                      has_skill ? fmt::format("Right {:.0f} times in 100", 100 * metrics.auc.value)
                                : "No better than chance",
                      TakeTopics(findings, {"Too good?", "Drift"}), "The model"};
  if (analysis.training.near_perfection && analysis.training.near_perfection->explained)
    answer.figure = "Not yet";
  answer.findings.insert(
      answer.findings.begin() + (analysis.training.near_perfection ? 1 : 0),
      {"",
       has_skill ? fmt::format(
                       "That is how often, in tests, it picked the leaver from one customer who "
                       "left and one who stayed. Of its riskiest tenth {} left, against {} of all.",
                       Percent(metrics.deciles.front().churn_rate), Percent(metrics.ChurnRate()))
                 : "In tests it could not clearly tell who would leave.",
       !has_skill});
  return answer;
}

std::string CampaignChapter(const AnalysisSummary& analysis) {
  const CampaignSummary& campaign = CampaignOf(analysis);
  return Paragraph(DescribeTerms(campaign), "terms") +
         (analysis.exploration ? PlannerPart(campaign, *analysis.exploration) : "") +
         Pair(Section("Who is on the list?",
                      analysis.score
                          ? "calls.csv has the list, best first, with each customer's reasons."
                          : Message("scores.csv marks them, with their reasons. [[score]] makes a "
                                    "call list from today's customers."),
                      HtmlTable(FunnelRows(campaign), "lr")) +
              ReasonsSection(campaign)) +
         CustomersPart(analysis);
}

// It is for each contact, since a total for other customers would pass for a second forecast.
std::string PastProfitSection(const Earnings& earnings) {
  const std::optional<Profit>& profit = earnings.profit;
  if (!profit || profit->contacts == 0) return "";
  const auto each = [&](double total) {
    return Amount(total / static_cast<double>(profit->contacts));
  };
  return Section("Would the list's rule have paid in the past?",
                 fmt::format("On past customers it would have earned {} a contact after costs{} "
                             "(95% interval {} to {}), on the same assumptions. The dot is where "
                             "the rule stops, and the ring the best cut-off in hindsight.",
                             each(profit->earned.value), OverWhatTime(earnings.terms),
                             each(profit->earned.low), each(profit->earned.high)),
                 Figure(ProfitChart(*profit)));
}

std::string BaselinesSection(const std::optional<LogSummary>& log) {
  const TextRows rows = log ? BaselineRows(*log) : TextRows();
  if (!log || rows.empty()) return "";
  return Section("Is it better than a simple rule?",
                 "Recency ranks by the days since the last event, and BG/NBD by that and how often "
                 "the customer came. Those "
                 "long gone are easy to rank, so the last column is the harder test. " +
                     WhoHasLeft(*log).text,
                 HtmlTable(rows, "lrr"));
}

std::string TrustChapter(const AnalysisSummary& analysis) {
  const Metrics& metrics = analysis.training.metrics;
  return Paragraph(DescribeSkill(metrics) + ' ' + DescribeValidation(analysis.training)) +
         BaselinesSection(analysis.training.table.log) +
         Pair(TrackRecordSections(metrics) + PastProfitSection(analysis.earnings) +
              (analysis.score ? DriftSection(analysis.score->drift) : "")) +
         Folded("Technical measures",
                MetricsSection(metrics) +
                    (CampaignOf(analysis).by_uplift
                         ? ""
                         : Paragraph(DescribeEmpc(analysis.earnings.empc))) +
                    Paragraph(DescribeDrivers(analysis.network) + ' ' + CompareBlanket(analysis)));
}

std::vector<std::string> WarningsFor(const AnalysisSummary& analysis, const RunRecord& run) {
  if (!analysis.exploration || analysis.exploration->shows_customers || run.warnings.empty())
    return run.warnings;
  return {
      fmt::format("This run raised {}. A warning can quote a customer's cells, so they are only in "
                  "report.json.",
                  Counted(run.warnings.size(), "warning"))};
}

std::string Methods(const AnalysisSummary& analysis) {
  return Paragraph(fmt::format(
      "The classifier is {}, trained by the strategy {} and calibrated on real rows. A contact's "
      "expected gain is {} × value, less the cost. Reasons are a customer's largest "
      "positive SHAP values. Intervals come from resampling customers. The network's structure is "
      "{}.{}",
      Quote(analysis.training.classifier), Quote(analysis.training.strategy),
      analysis.training.uplift ? "uplift" : "risk × save rate", Quote(analysis.network.structure),
      analysis.HasSynthetic()
          ? fmt::format(" The synthetic rows are from the {} generator, trained for {}.",
                        Quote(analysis.synthetic.generator),
                        Counted(analysis.synthetic.steps, "step"))
          : ""));
}

}  // namespace

std::string SetAsideChapter(const TableSummary& table) {
  constexpr size_t kMostColumns = 60;
  TextRows rows = {{"Column", "Role", "Because"}};
  size_t features = 0;
  for (const ColumnSummary& column : table.columns) {
    if (column.role == Role::kFeature) {
      ++features;
    } else if (rows.size() <= kMostColumns) {
      rows.push_back({Shorten(Printable(column.name), 200), std::string(Name(column.role)),
                      Printable(column.reason)});
    }
  }
  return Paragraph(
             Message("The model may use the other {}. Check that each was known before the "
                     "customers left: one filled in afterwards makes any model look good. "
                     "[[target]], [[id]], [[keep]] and [[drop]] change the roles.{}",
                     Counted(features, "column"),
                     table.columns.size() - features > kMostColumns ? " The JSON file lists more."
                                                                    : ""),
             "how") +
         HtmlTable(rows, "lll");
}

std::string ToHtml(const AnalysisSummary& analysis, const std::string& drawing,
                   const RunRecord& run) {
  const TableSummary& table = analysis.training.table;
  std::vector<Finding> findings = Findings(analysis);
  const std::vector<Page::Answer> answers = {
      HowMany(analysis, findings),
      Why(analysis, findings),
      {"Whom to call?", Counted(CampaignOf(analysis).contacts, "customer"),
       TakeTopics(findings, {"Call list", "Earnings"}), "The campaign"},
      HowFarToTrust(analysis, findings)};
  return Render(
      {.kind = "Churn report",
       .table = analysis.score ? analysis.score->name : table.name,
       .subject = fmt::format("Learnt from {}: {}", FileName(table.name), DescribeTable(table)),
       .answers = answers,
       .findings = findings,
       .warnings = WarningsFor(analysis, run),
       .chapters = {{"The campaign", "Whom should we contact, and what does it earn?",
                     CampaignChapter(analysis)},
                    {"Uplift", "Whom does a contact change?",
                     analysis.training.uplift ? UpliftChapter(*analysis.training.uplift) : ""},
                    {"Drivers", "What drives churn?", DriversChapter(analysis, drawing)},
                    {"Stays", "How long do customers stay?",
                     analysis.survival ? CurvesChapter(*analysis.survival) : ""},
                    {"The model", "Can the risks be trusted?", TrustChapter(analysis)},
                    {"Set aside", "Which columns were not used to predict?",
                     SetAsideChapter(table)},
                    {"Synthetic rows", "Do synthetic rows make a better model?",
                     table.log || !analysis.HasSynthetic() ? ""
                                                           : BriefStudyChapter(analysis.study)},
                    {"Sharing", "Is the synthetic copy safe to share?",
                     analysis.HasSynthetic() ? BriefAuditChapter(analysis.audit) : ""}},
       .methods_body = Methods(analysis)},
      run);
}

}  // namespace churnlab

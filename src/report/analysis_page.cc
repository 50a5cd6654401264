#include "report/analysis_page.h"

#include <fmt/format.h>

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"
#include "report/audit_findings.h"
#include "report/audit_page.h"
#include "report/campaign_findings.h"
#include "report/charts.h"
#include "report/drivers_section.h"
#include "report/experiment_page.h"
#include "report/html.h"
#include "report/lifetime_page.h"
#include "report/log_findings.h"
#include "report/page.h"
#include "report/study_page.h"

namespace churnlab {
namespace {

const CampaignSummary& CampaignOf(const AnalysisSummary& analysis) {
  return analysis.score ? analysis.score->campaign : analysis.campaign;
}

std::vector<Page::Card> Cards(const AnalysisSummary& analysis) {
  const CampaignSummary& campaign = CampaignOf(analysis);
  std::vector<Page::Card> cards = {
      {Grouped(std::llround(campaign.expected_leavers)),
       fmt::format("of {} are expected to leave", Counted(campaign.Remaining(), "customer"))},
      {Grouped(campaign.contacts),
       fmt::format("to contact, of whom about {} would leave",
                   Grouped(std::llround(campaign.expected_leavers_contacted)))}};
  if (!campaign.terms.value.empty())
    cards.push_back(
        {Amount(campaign.expected_gain.value),
         fmt::format("expected gain {} costs, {}{}", campaign.terms.cost ? "after" : "before",
                     campaign.by_uplift        ? "by the measured uplift"
                     : campaign.terms.measured ? "at a measured save rate"
                                               : "at an assumed save rate",
                     OverWhatTime(campaign.terms))});
  cards.push_back({fmt::format("{:.1f}×", analysis.training.metrics.top_decile_lift.value),
                   "the usual churn rate in the riskiest tenth"});
  return cards;
}

std::string ReasonsSection(const CampaignSummary& campaign) {
  constexpr size_t kMostReasons = 8;
  std::vector<Bar> bars;
  for (const auto& [reason, count] : campaign.main_reasons) {
    if (bars.size() < kMostReasons)
      bars.push_back({reason, static_cast<double>(count), Grouped(count)});
  }
  if (bars.empty()) return "";
  return Section("Why are they on the list?",
                 "A bar counts the customers for whom this raises the risk most.",
                 Figure(BarChart(bars, "The commonest first reasons")));
}

std::string CampaignChapter(const AnalysisSummary& analysis) {
  const CampaignSummary& campaign = CampaignOf(analysis);
  std::string sections =
      Section("Who is on the list?",
              analysis.score
                  ? "calls.csv has the list, best first, with each customer's reasons."
                  : Message("scores.csv marks them, with their reasons. [[score]] makes a call "
                            "list from today's customers."),
              HtmlTable(FunnelRows(campaign), "lr")) +
      ReasonsSection(campaign);
  const std::string empc = Paragraph(DescribeEmpc(analysis.earnings.empc));
  const std::optional<Profit>& profit = analysis.earnings.profit;
  if (profit) {
    sections +=
        Section(
            "How far down the list does it pay to go?",
            "On past customers, each scored by a model that never saw them. The band is the 95% "
            "interval. The dot is where the list's rule stops, and the ring the best cut-off in "
            "hindsight.",
            Figure(ProfitChart(*profit))) +
        Section("What would it have earned?", "On the same assumptions.",
                Paragraph(DescribeProfit(*profit, analysis.earnings.terms)) + empc);
  }
  return Paragraph(DescribeTerms(campaign), "terms") + Pair(sections) +
         (profit || campaign.by_uplift ? "" : Section("What could a campaign earn?", "", empc));
}

std::string MetricsSection(const Metrics& metrics) {
  TextRows rows = {{"Measure", "Model", "No model"}};
  for (const MetricInfo& info : kMetricInfos) {
    const Metric& metric = metrics.*info.metric;
    rows.push_back(
        {fmt::format("{}\n{}", info.title, info.meaning),
         fmt::format("{:.3f}\n{:.3f}\u00a0to\u00a0{:.3f}", metric.value, metric.low, metric.high),
         fmt::format("{:.3f}", metric.baseline)});
  }
  return Section("What are the usual measures?",
                 "Under each is its 95% interval. The last column is what giving every customer "
                 "the average risk would score.",
                 HtmlTable(rows, "lrr"));
}

std::string DriftSection(const Drift& drift) {
  constexpr size_t kMostColumns = 10;
  return Section(
      "Are today's customers like those it learnt from?",
      "The columns that moved most. PSI measures the move: from 0.1 watch it, and from 0.25 act, "
      "unless chance explains it. Unseen is the share of cells with a value new to the model.",
      HtmlTable(DriftRows(drift, kMostColumns), "lrrr"));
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
         Pair(Section(
                  "How many leavers does a call list reach?",
                  "Go along to the share of customers that you can contact, and up to the share of "
                  "leavers among them. The higher above the dashes, the better.",
                  Figure(GainsChart(metrics))) +
              Section(
                  "Does a risk of 30% mean that 30% leave?",
                  fmt::format("A dot is a tenth of the customers; on the dashes, their risks were "
                              "right. Overall {:.1f}% were expected to leave, and {:.1f}% did.",
                              100 * metrics.mean_risk, 100 * metrics.ChurnRate()),
                  Figure(ReliabilityChart(metrics))) +
              Section("How much likelier to leave is each tenth?",
                      "Lift is a tenth's churn rate over the average. The last column adds up from "
                      "the top.",
                      HtmlTable(DecileRows(metrics), "lrrrr")) +
              (analysis.score ? DriftSection(analysis.score->drift) : MetricsSection(metrics))) +
         (analysis.score ? Folded("The usual measures", MetricsSection(metrics)) : "");
}

std::string Methods(const AnalysisSummary& analysis) {
  return Paragraph(fmt::format(
      "The classifier is {}, trained by the strategy {} and calibrated on real rows. A contact's "
      "expected gain is {} × value, less the cost. Reasons are a customer's largest "
      "positive SHAP values. Intervals come from resampling customers. The network's structure is "
      "{}. The synthetic rows are from the {} generator, trained for {}.",
      Quote(analysis.training.classifier), Quote(analysis.training.strategy),
      analysis.training.uplift ? "uplift" : "risk × save rate", Quote(analysis.network.structure),
      Quote(analysis.synthetic.generator), Counted(analysis.synthetic.steps, "step")));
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
  return Render(
      {.kind = "Churn report",
       .table = analysis.score ? analysis.score->name : table.name,
       .subject = fmt::format("Learnt from {}: {}", FileName(table.name), DescribeTable(table)),
       .cards = Cards(analysis),
       .findings = Findings(analysis),
       .warnings = run.warnings,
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
                     table.log ? "" : BriefStudyChapter(analysis.study)},
                    {"Sharing", "Is the synthetic copy safe to share?",
                     BriefAuditChapter(analysis.audit)}},
       .methods_body = Methods(analysis)},
      run);
}

}  // namespace churnlab

#include "report/monthly_pages.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/campaign_findings.h"
#include "report/html.h"
#include "report/model_sections.h"
#include "report/page.h"

namespace churnlab {
namespace {

std::string BySegmentSection(const std::vector<SegmentMetrics>& segments) {
  constexpr size_t kMostSegments = 60;
  if (segments.empty()) return "";
  TextRows rows = {{"Segment", "Number", "Predicted", "Left", "AUC"}};
  for (const SegmentMetrics& segment :
       std::span(segments).first(std::min(kMostSegments, segments.size()))) {
    rows.push_back(
        {Shorten(Printable(segment.level), 80) + '\n' + Shorten(Printable(segment.column), 80),
         Grouped(segment.rows), Percent(segment.mean_risk),
         Percent(segment.positives, segment.rows),
         segment.auc ? fmt::format("{:.2f}", segment.auc->value) : ""});
  }
  return Section("Does it hold in each segment?",
                 "The predicted share should be near the share who left.",
                 HtmlTable(rows, "lrrrr"));
}

}  // namespace

std::string PageOnRequest(const ScoringSummary& scoring, const RunRecord& run) {
  const CampaignSummary& campaign = scoring.campaign;
  return Render(
      {.kind = "Scores",
       .table = scoring.name,
       .subject = Counted(scoring.rows, "row") +
                  (scoring.as_of.empty() ? "" : ", as of " + scoring.as_of) + '.',
       .cards = {{Grouped(std::llround(campaign.expected_leavers)), "are expected to leave"},
                 {Grouped(campaign.contacts), "to contact"},
                 {Grouped(scoring.drift.At(ColumnDrift::Level::kDrifted).size()),
                  "of the model's columns have drifted"}},
       .findings = Findings(scoring),
       .warnings = run.warnings,
       .chapters = {{"The list", "Whom should we contact?",
                     Paragraph(DescribeTerms(campaign), "terms") +
                         Pair(Section("Who is on the list?", "",
                                      HtmlTable(FunnelRows(campaign), "lr")) +
                              ReasonsSection(campaign))},
                    {"Drift", "Has anything changed?", DriftSection(scoring.drift)}},
       .methods_body = Paragraph("Reasons are a customer's largest positive SHAP values.")},
      run);
}

std::string PageOnRequest(const Evaluation& evaluation, const RunRecord& run) {
  const Metrics& metrics = evaluation.metrics;
  std::vector<Finding> findings = Findings(evaluation);
  std::erase_if(findings, [](const Finding& finding) { return finding.topic == "EMPC"; });
  return Render(
      {.kind = "Model check",
       .table = evaluation.name,
       .subject = Counted(metrics.rows, "customer") + " whose outcome is known.",
       .cards = {{evaluation.HasDecayed() ? "Train again" : "Still sound",
                  evaluation.HasDecayed() ? "the model has clearly decayed"
                                          : "the model shows no clear decay"},
                 {Percent(metrics.ChurnRate()),
                  fmt::format("left, where {} were expected to", Percent(metrics.mean_risk))},
                 {fmt::format("{:.1f}×", metrics.top_decile_lift.value),
                  fmt::format(
                      "the usual churn rate in the riskiest tenth, against {:.1f}× at training",
                      evaluation.training.top_decile_lift.value)}},
       .findings = findings,
       .warnings = run.warnings,
       .chapters = {{"The model", "Were the risks right?",
                     Pair(TrackRecordSections(metrics) +
                          MetricsSection(metrics, &evaluation.training))},
                    {"Segments", "Where is it weak?", BySegmentSection(evaluation.segments)},
                    {"Drift", "Has anything changed?", DriftSection(evaluation.drift)}},
       .methods_body = Paragraph("The figures at training are from customers whom the model had "
                                 "not seen. Intervals come from resampling customers. " +
                                 DescribeEmpc(evaluation.earnings.empc))},
      run);
}

}  // namespace churnlab

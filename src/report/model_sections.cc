#include "report/model_sections.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/campaign_findings.h"
#include "report/charts.h"
#include "report/html.h"

namespace churnlab {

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

std::string TrackRecordSections(const Metrics& metrics) {
  return Section("How many leavers does a call list reach?",
                 "Go along to the share of customers that you can contact, and up to the share of "
                 "leavers among them. The higher above the dashes, the better.",
                 Figure(GainsChart(metrics))) +
         Section("Does a risk of 30% mean that 30% leave?",
                 fmt::format("A dot is a tenth of the customers; on the dashes, their risks were "
                             "right. Overall {:.1f}% were expected to leave, and {:.1f}% did.",
                             100 * metrics.mean_risk, 100 * metrics.ChurnRate()),
                 Figure(ReliabilityChart(metrics))) +
         Section("How much likelier to leave is each tenth?",
                 "Lift is a tenth's churn rate over the average. The last column adds up from "
                 "the top.",
                 HtmlTable(DecileRows(metrics), "lrrrr"));
}

std::string MetricsSection(const Metrics& metrics, const Metrics* training) {
  TextRows rows = {{"Measure", training != nullptr ? "Now" : "Model",
                    training != nullptr ? "At training" : "No model"}};
  for (const MetricInfo& info : kMetricInfos) {
    const Metric& metric = metrics.*info.metric;
    rows.push_back(
        {fmt::format("{}\n{}", info.title, info.meaning),
         fmt::format("{:.3f}\n{:.3f}\u00a0to\u00a0{:.3f}", metric.value, metric.low, metric.high),
         fmt::format("{:.3f}",
                     training != nullptr ? (training->*info.metric).value : metric.baseline)});
  }
  return Section(
      "What are the usual measures?",
      training != nullptr
          ? "Under each is its 95% interval."
          : "Under each is its 95% interval. The last column is what giving every customer "
            "the average risk would score.",
      HtmlTable(rows, "lrr"));
}

std::string DriftSection(const Drift& drift) {
  constexpr size_t kMostColumns = 10;
  if (drift.columns.empty()) return "";
  return Section(
      "Are today's customers like those it learnt from?",
      "The columns that moved most. The population stability index (PSI) measures the move: from "
      "0.1 watch it, and from 0.25 act, "
      "unless chance explains it. Unseen is the share of cells with a value new to the model.",
      HtmlTable(DriftRows(drift, kMostColumns), "lrrr"));
}

}  // namespace churnlab

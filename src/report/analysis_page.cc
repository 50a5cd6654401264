#include "report/analysis_page.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/audit_findings.h"
#include "report/audit_page.h"
#include "report/charts.h"
#include "report/drivers_section.h"
#include "report/findings.h"
#include "report/page.h"
#include "report/study_page.h"

namespace churnlab {
namespace {

std::string MetricsSection(const TrainingSummary& training) {
  std::string rows;
  for (const MetricInfo& info : kMetricInfos) {
    const Metric& metric = training.metrics.*info.metric;
    rows += fmt::format(
        R"(<tr><td>{}<small>{}</small></td><td class="number"><b>{:.3f}</b></td>)"
        R"(<td class="number">{:.3f} to {:.3f}</td><td class="number">{:.3f}</td></tr>)"
        "\n",
        info.title, Html(info.meaning), metric.value, metric.low, metric.high, metric.baseline);
  }
  return Section(
      "How good are the risk scores?",
      "The last column is what giving every customer the average risk would score.",
      R"(<table><tr><th>Measure</th><th class="number">Model</th><th class="number">95% interval</th>)"
      R"(<th class="number">No model</th></tr>)" +
          rows + "</table>");
}

std::string SetAsideSection(const TableSummary& table) {
  std::string rows;
  size_t features = 0;
  for (const ColumnSummary& column : table.columns) {
    if (column.role == Role::kFeature) {
      ++features;
    } else {
      rows += fmt::format("<tr><td>{}</td><td class=\"word\">{}</td><td>{}</td></tr>\n",
                          Html(column.name), Name(column.role), Html(column.reason));
    }
  }
  return Section(
      "Which columns were not used to predict?",
      fmt::format("The model uses the other {}. The options --target, --id, --keep and --drop "
                  "change these roles.",
                  Counted(features, "column")),
      "<table><tr><th>Column</th><th>Role</th><th>Because</th></tr>\n" + rows + "</table>");
}

}  // namespace

std::string ToHtml(const AnalysisSummary& analysis, const std::string& drawing) {
  const TrainingSummary& training = analysis.training;
  const TableSummary& table = training.table;
  const std::string title = TitleFor("Churn report", table.name);

  std::string body = Opening(title, DescribeTable(table), Findings(analysis), table.warnings);
  body += Section("How many churners does a call list reach?",
                  "Go along to the share of customers that you can contact, and up to the share of "
                  "all churners that they include. "
                  "The further the line is above the dashes, the more the model helps.",
                  "<figure class=\"gains\">" + GainsChart(training.metrics) + "</figure>");
  body += DriversSection(analysis, drawing) + MetricsSection(training) + SetAsideSection(table) +
          BriefStudySection(analysis.study) + AuditSections(analysis.audit);
  body += Section(
      "How was this made?",
      fmt::format(
          "churnlab {}. The classifier is {}, trained by the strategy {} and calibrated on "
          "held-out rows. Intervals come from resampling customers. The network's structure "
          "is {}. The synthetic rows are from the {} generator, trained for {}. {} This page "
          "and the model file hold real values, and are as confidential as the table.",
          CHURNLAB_VERSION, Quote(training.classifier), Quote(training.strategy),
          Quote(analysis.network.structure), Quote(analysis.generator.generator),
          Counted(analysis.generator.steps, "step"), DescribeSamples(analysis.audit)),
      "");
  return Page(title, body);
}

}  // namespace churnlab

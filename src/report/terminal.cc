#include "report/terminal.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "report/findings.h"
#include "report/text_layout.h"
#include "table/cell_format.h"

namespace churnlab {
namespace {

std::string Heading(const TableSummary& table, size_t width) {
  return Wrap(table.name + ": " + DescribeTable(table), width);
}

std::string Bullets(const std::vector<std::string>& findings, size_t width) {
  std::string text;
  for (const std::string& finding : findings) text += Wrap(finding, width, "- ");
  return text;
}

std::string MetricsTable(const Metrics& metrics, size_t width) {
  std::vector<std::vector<std::string>> rows = {{"", "Model", "95% interval", "No model"}};
  for (const MetricInfo& info : kMetricInfos) {
    const Metric& metric = metrics.*info.metric;
    rows.push_back({std::string(info.title), fmt::format("{:.3f}", metric.value),
                    fmt::format("{:.3f} to {:.3f}", metric.low, metric.high),
                    fmt::format("{:.3f}", metric.baseline)});
  }
  return Tabulate(rows, "lrrr", width);
}

std::string Range(const ColumnSummary& column) {
  if (!column.min || !column.max) return "";
  const auto text = [&](double value) {
    if (column.type == ColumnType::kDate) return FormatDate(value, "%Y-%m-%d");
    const std::string exact = FormatNumber(value);
    return exact.size() <= 10 ? exact : fmt::format("{:.6g}", value);
  };
  return text(*column.min) + " to " + text(*column.max);
}

}  // namespace

std::string ToText(const TableSummary& table, size_t width) {
  // A narrow terminal does without the ranges.
  const bool ranges = width >= 70;
  std::vector<std::vector<std::string>> rows = {
      {"Column", "Type", "Role", "Missing", "Distinct", ranges ? "Range" : ""}};
  for (const ColumnSummary& column : table.columns) {
    rows.push_back({column.name, std::string(Name(column.type)), std::string(Name(column.role)),
                    Grouped(column.missing), Grouped(column.distinct),
                    ranges ? Range(column) : ""});
  }
  return Heading(table, width) + '\n' + Tabulate(rows, "lllrrl", width) + '\n' +
         Wrap(fmt::format(
                  "Duplicate rows, identifiers aside: {}. Groups that splits keep together: {}.",
                  Grouped(table.duplicate_rows), Grouped(table.groups)),
              width);
}

std::string ToText(const TrainingSummary& training, size_t width) {
  return Heading(training.table, width) + '\n' + MetricsTable(training.metrics, width) + '\n' +
         Bullets(Findings(training), width);
}

std::string ToText(const AnalysisSummary& analysis, size_t width) {
  return Heading(analysis.training.table, width) + Bullets(Findings(analysis), width);
}

std::string ToText(const ScoringSummary& scoring, size_t width) {
  return Wrap(fmt::format("Scored {}, and marked {} for contact: those who have not left and have "
                          "a risk of {:.3f} or more, "
                          "as the top tenth had at training.",
                          Counted(scoring.rows, "row"), Grouped(scoring.contacts), scoring.cutoff),
              width);
}

std::string ToText(const Metrics& metrics, size_t width) {
  return Wrap(fmt::format("{}, of which {} left. {}", Counted(metrics.rows, "row"),
                          Grouped(metrics.positives), DescribeSkill(metrics)),
              width) +
         '\n' + MetricsTable(metrics, width);
}

std::string ToText(const GeneratorSummary& generator, size_t width) {
  return Wrap(fmt::format("Trained {} ({}) for {}. The model holds real values, and is as "
                          "confidential as the table.",
                          generator.generator, Counted(generator.parameters, "parameter"),
                          Counted(generator.steps, "step")),
              width);
}

std::string ToText(const SamplingSummary& sampling, size_t width) {
  return Wrap(
      fmt::format("Drew {}. They were learnt from real rows: do not treat them as anonymous.",
                  Counted(sampling.rows, "synthetic row")),
      width);
}

}  // namespace churnlab

#include "report/json.h"

#include <nlohmann/json.hpp>

#include "report/findings.h"
#include "table/cell_format.h"

namespace churnlab {
namespace {

using Json = nlohmann::ordered_json;

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json Describe(const ColumnSummary& column) {
  Json json = {{"name", column.name},
               {"type", Name(column.type)},
               {"role", Name(column.role)},
               {"missing", column.missing},
               {"distinct", column.distinct}};
  if (!column.reason.empty()) json["reason"] = column.reason;
  if (!column.min || !column.max || !column.mean) return json;
  if (column.type == ColumnType::kDate) {
    json.update({{"min", FormatIsoDate(*column.min)}, {"max", FormatIsoDate(*column.max)}});
  } else {
    json.update({{"min", *column.min}, {"max", *column.max}, {"mean", *column.mean}});
  }
  return json;
}

Json Describe(const TableSummary& table) {
  Json columns = Json::array();
  for (const ColumnSummary& column : table.columns) columns.push_back(Describe(column));
  return {{"name", table.name},
          {"rows", table.rows},
          {"target", TextOrNull(table.target)},
          {"positive", TextOrNull(table.positive)},
          {"positives", table.positive.empty() ? Json() : Json(table.positives)},
          {"duplicate_rows", table.duplicate_rows},
          {"groups", table.groups},
          {"columns", columns},
          {"warnings", table.warnings}};
}

Json Describe(const Metrics& metrics) {
  Json json = Json::object();
  for (const MetricInfo& info : kMetricInfos) {
    const Estimate& estimate = metrics.*info.metric;
    json[std::string(info.key)] = {
        {"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
  }
  return json;
}

Json Describe(const TrainingSummary& training) {
  Json json = {{"table", Describe(training.table)},
               {"classifier", training.classifier},
               {"metrics", Describe(training.metrics)},
               {"tested_rows", training.metrics.rows}};
  if (!training.tested_from.empty()) json["tested_from"] = training.tested_from;
  return json;
}

Json Describe(const GeneratorSummary& generator) {
  return {{"generator", generator.generator},
          {"steps", generator.steps},
          {"parameters", generator.parameters}};
}

std::string Document(Json json, const RunRecord& run) {
  json["warnings"] = run.warnings;
  json["seconds"] = run.seconds;
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string ToJson(const TableSummary& table, const RunRecord& run) {
  return Document(Describe(table), run);
}

std::string ToJson(const TrainingSummary& training, const RunRecord& run) {
  return Document(Describe(training), run);
}

std::string ToJson(const AnalysisSummary& analysis, const RunRecord& run) {
  Json json = Describe(analysis.training);
  json["contacts"] = analysis.contacts;
  json["synthetic"] = Describe(analysis.generator);
  json["findings"] = Findings(analysis);
  return Document(json, run);
}

std::string ToJson(const ScoringSummary& scoring, const RunRecord& run) {
  return Document({{"rows", scoring.rows}, {"contacts", scoring.contacts}}, run);
}

std::string ToJson(const Metrics& metrics, const RunRecord& run) {
  return Document(
      {{"rows", metrics.rows}, {"positives", metrics.positives}, {"metrics", Describe(metrics)}},
      run);
}

std::string ToJson(const GeneratorSummary& generator, const RunRecord& run) {
  return Document(Describe(generator), run);
}

std::string ToJson(const SamplingSummary& sampling, const RunRecord& run) {
  return Document({{"rows", sampling.rows}}, run);
}

}  // namespace churnlab

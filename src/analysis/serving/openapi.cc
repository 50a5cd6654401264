#include <nlohmann/json.hpp>

#include "analysis/serving/served_model.h"

namespace churnlab {
namespace {

using Document = nlohmann::ordered_json;

Document OrNullSchema(const char* type) { return {{"type", Document::array({type, "null"})}}; }

Document RowSchema(const ChurnModel::Parts& model) {
  constexpr size_t kMostExamples = 100;
  Document row = {{"type", "object"}, {"required", Document::array()}};
  for (const ColumnSpec& spec : model.schema.columns) {
    if (spec.role == Role::kTarget) continue;
    Document& cell = row["properties"][spec.name] =
        OrNullSchema(spec.type == ColumnType::kNumber ? "number" : "string");
    if (spec.type == ColumnType::kDate) cell["format"] = "date";
    // Not an enum, since a new level is taken as a blank.
    if (spec.type == ColumnType::kCategory && spec.levels.size() <= kMostExamples)
      cell["examples"] = spec.levels;
    if (spec.role == Role::kFeature) row["required"].push_back(spec.name);
  }
  return row;
}

Document ScoreSchema(const ServedModel& model) {
  Document fields;
  if (!model.id_key().empty()) fields[model.id_key()] = OrNullSchema("string");
  fields["row"] = {{"type", "integer"}, {"description", "From 1, if the rows have no identifier"}};
  fields["churn_probability"] = {{"type", "number"}, {"minimum", 0}, {"maximum", 1}};
  fields["contact"] = {{"type", "integer"},
                       {"description", "1 if it ranks as the top tenth did at training"}};
  for (int place = 1; place <= model.reasons(); ++place)
    fields["reason_" + std::to_string(place)] = OrNullSchema("string");
  if (const auto& uplift = model.parts().uplift) {
    fields["uplift"] = {{"type", "number"}};
    if (uplift->offers.size() > 1) fields["offer"] = {{"type", "string"}};
  }
  return {{"type", "object"},
          {"required", Document::array({"churn_probability", "contact"})},
          {"properties", fields}};
}

}  // namespace

std::string DescribeService(const ServedModel& model, bool has_token) {
  Document service = Document::parse(R"({
    "openapi": "3.1.0",
    "info": {"title": "churnlab"},
    "paths": {
      "/score": {"post": {
        "summary": "Each customer's risk of churn, with reasons",
        "requestBody": {"required": true, "content": {"application/json": {"schema": {
          "type": "object", "required": ["rows"], "properties": {
            "rows": {"type": "array", "minItems": 1, "items": {"$ref": "#/components/schemas/Row"}},
            "as_of": {"type": "string", "format": "date"}}}}}},
        "responses": {
          "200": {"description": "A score for each row, in order", "content": {"application/json": {"schema": {
            "type": "object", "properties": {
              "scores": {"type": "array", "items": {"$ref": "#/components/schemas/Score"}},
              "warnings": {"type": "array", "items": {"type": "string"}},
              "as_of": {"type": "string"}}}}}},
          "400": {"description": "A bad row or body", "content": {"application/json": {"schema": {
            "type": "object", "required": ["error"], "properties": {
              "error": {"type": "string"}, "row": {"type": "integer"}, "column": {"type": "string"}}}}}},
          "413": {"description": "The body is too large"}}}},
      "/health": {"get": {"responses": {"200": {"description": "The SHA-256 of the model in use"}}}},
      "/metrics": {"get": {"responses": {"200": {"description": "Counts and drift, for Prometheus"}}}}}})");
  service["info"]["version"] = model.sha256();
  service["components"]["schemas"] = {{"Row", RowSchema(model.parts())},
                                      {"Score", ScoreSchema(model)}};
  if (has_token) {
    service["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
    service["security"][0]["token"] = Document::array();
  }
  return service.dump(2, ' ', false, Document::error_handler_t::replace);
}

}  // namespace churnlab

#include "report/model_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/text_layout.h"
#include "report/words.h"

namespace churnlab {

std::string ToText(const ModelSummary& model, size_t width) {
  std::string lead =
      fmt::format("{} is a {} model ({}, format {}).", Printable(FileName(model.name)), model.kind,
                  Printable(model.method), model.format_version);
  if (!model.target.empty()) {
    lead += fmt::format(" Its target is {}{}.", Quote(model.target),
                        model.positive.empty() ? "" : " = " + Quote(model.positive));
  }
  if (const auto& test = model.test) {
    lead += fmt::format(
        " On {} that it was not fitted on, of which {} left, its AUC was {:.3f} (95% interval "
        "{:.3f} to {:.3f}).",
        Counted(test->rows, "row"), Grouped(test->positives), test->auc.value, test->auc.low,
        test->auc.high);
  }
  std::vector<std::vector<std::string>> rows = {{"Column", "Type", "Role", "Levels"}};
  for (const ColumnSpec& column : model.columns) {
    rows.push_back({Printable(column.name), std::string(Name(column.type)),
                    std::string(Name(column.role)), Printable(Listed(column.levels, 5))});
  }
  return Wrap(lead, width) + '\n' + Tabulate(rows, "llll", width);
}

std::string ToJson(const ModelSummary& model, const RunRecord& run) {
  using Object = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) {
    return text.empty() ? Object() : Object(text);
  };
  Object json = {{"name", model.name},
                 {"kind", model.kind},
                 {"format_version", model.format_version},
                 {"method", model.method},
                 {"target", or_null(model.target)},
                 {"positive", or_null(model.positive)}};
  for (const ColumnSpec& column : model.columns) {
    json["columns"].push_back({{"name", column.name},
                               {"type", Name(column.type)},
                               {"role", Name(column.role)},
                               {"levels", column.levels}});
  }
  if (const auto& test = model.test) {
    json["tested_rows"] = test->rows;
    json["positives"] = test->positives;
    json["metrics"]["auc"] = {
        {"value", test->auc.value}, {"low", test->auc.low}, {"high", test->auc.high}};
  }
  json["warnings"] = run.warnings;
  json["seconds"] = run.seconds;
  return json.dump(2, ' ', false, Object::error_handler_t::replace) + '\n';
}

}  // namespace churnlab

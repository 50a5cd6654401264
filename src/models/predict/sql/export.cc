#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "churnlab/sql.h"
#include "data/dataset/as_of.h"
#include "models/predict/blend.h"
#include "models/predict/network_classifier.h"
#include "models/predict/sql/logits.h"

namespace churnlab {
namespace {

Sql LogitOfAny(const Classifier& classifier, SqlCells& cells) {
  const SqlDialect& dialect = cells.query.dialect;
  if (const auto* stack = dynamic_cast<const Stack*>(&classifier)) return LogitOf(*stack, cells);
  if (const auto* linear = dynamic_cast<const LinearClassifier*>(&classifier))
    return LogitOf(*linear, cells);
  if (const auto* blend = dynamic_cast<const Blend*>(&classifier)) {
    std::vector<Sql> terms;
    for (const auto& [member, weight] : blend->Members())
      terms.push_back(Fill("{} * {}", dialect.Number(weight), LogitOfAny(*member, cells)));
    return SumOf(terms);
  }
  const auto [network, offset] = NetworkOf(classifier);
  if (network == nullptr) Fail("This model's classifier has no form in SQL.");
  return SumOf({LogitOf(*network, cells), dialect.Number(offset)});
}

std::string TableName(const SqlDialect& dialect, std::string_view from) {
  if (from.starts_with("{{") && from.ends_with("}}")) return std::string(from);
  std::string name;
  do {
    const std::string_view part = TakeWhile(from, [](char c) { return c != '.'; });
    if (part.empty())
      Fail("[[from]] takes the name of a table, such as customers or crm.customers.");
    name += (name.empty() ? "" : ".") + dialect.Name(part);
  } while (TakePrefix(from, "."));
  return name;
}

}  // namespace

std::string ExportSql(const ChurnModel& model, const SqlOptions& options, Context& context) {
  const ChurnModel::Parts& parts = ChurnModel::Parts::Of(model);
  const SqlDialect& dialect = SqlDialect::Find(options.dialect);
  if (parts.logs) {
    Fail(
        "This model makes its features from logs, which the SQL does not. Use `score` with "
        "[[into]].");
  }
  if (parts.uplift)
    context.Warn("The SQL gives the risk of a customer who is left alone, and no uplift.");
  for (const ColumnSpec& spec : parts.schema.columns) {
    if (spec.type == ColumnType::kDate &&
        (HasPart(Fold(spec.date_pattern), "%a") || HasPart(spec.date_pattern, "d%")))
      context.Warn(
          fmt::format("The SQL cannot read dates written as in {}. Store that column as dates.",
                      Quote(spec.name)));
  }
  SqlQuery query(dialect);
  const std::string id = options.id.empty() ? parts.id : options.id;
  if (id.empty())
    context.Warn(
        Message("The model has no identifier, so the SQL numbers the rows. Name one with [[id]]."));
  const Sql customer =
      query.Define("customer", id.empty() ? Sql(dialect.row_number) : query.Source(id));
  SqlCells cells(query, parts, ParseAsOf(options.as_of));
  const Calibration& line = parts.risk.calibration;
  const Sql logit = query.Define(
      "logit", Fill("{} * {} + {}", dialect.Number(line.slope),
                    LogitOfAny(*parts.risk.classifier, cells), dialect.Number(line.intercept)));
  const double least = std::pow(10.0, -kRiskDecimals);
  const Sql risk =
      Fill("CASE WHEN {0} < {1} THEN {2} WHEN -{0} < {1} THEN 1 - {2} ELSE 1 / (1 + exp(-{0})) END",
           logit, dialect.Number(Logit(least)), dialect.Number(least));
  return fmt::format("-- Each customer's risk of churn, by churnlab {} for {}.\n{}",
                     CHURNLAB_VERSION, dialect.name,
                     query.Select({{customer, id.empty()                  ? "row"
                                              : id == "churn_probability" ? id + "_original"
                                                                          : id},
                                   {risk, "churn_probability"}},
                                  TableName(dialect, options.from)));
}

}  // namespace churnlab

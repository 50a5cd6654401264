#pragma once

#include <optional>

#include "models/predict/churn_model.h"
#include "models/predict/sql/query.h"

namespace churnlab {

// Reads a model's columns in SQL as its schema does in a file, whether the table keeps them as text
// or in their own types. What cannot be read is null.
class SqlCells {
 public:
  // Without `as_of`, the table's own dates show it.
  SqlCells(SqlQuery& target, const ChurnModel::Parts& model, std::optional<double> as_of)
      : query(target), model_(model), as_of_(as_of) {}

  [[nodiscard]] const ColumnSpec& Spec(const std::string& name) const;
  // A number; or a date in seconds, moved as if its row were of the training table's time.
  Sql Number(const ColumnSpec& spec);
  // Of a category: the SQL that `by_code` gives for its level, or else `otherwise`.
  Sql ByLevel(const ColumnSpec& spec, const std::vector<Sql>& by_code, const Sql& otherwise);

  SqlQuery& query;

 private:
  // Trimmed, and null if the schema takes it to be missing.
  Sql TextOf(const ColumnSpec& spec);
  Sql Unshifted(const ColumnSpec& spec);
  Sql Today();

  const ChurnModel::Parts& model_;
  std::optional<double> as_of_;
};

// The number in a text with a decimal point and nothing else, or null.
Sql PlainNumber(const SqlDialect& dialect, const Sql& text);
// The text with each `from` replaced by `to`.
Sql Replaced(const SqlDialect& dialect, Sql text, std::initializer_list<std::string_view> from,
             std::string_view to);

// These are in dates.cc. Dates are seconds since 1970.
Sql DateIn(SqlQuery& query, const Sql& text, const ColumnSpec& spec);
// As StartOfPeriod, for a number.
Sql StartOfNumberedPeriod(SqlQuery& query, const Sql& period);
// As LatestDay, over all rows of those columns.
Sql LatestDayIn(SqlQuery& query, const std::vector<Sql>& dates);

}  // namespace churnlab

#include "synth/column_values.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "synth/number_form.h"
#include "table/columns.h"

namespace churnlab {

std::vector<double> ValuesOf(const Column& column, std::span<const size_t> rows) {
  if (column.IsNumeric()) return Take(column.numbers, rows);
  std::vector<double> codes;
  for (const size_t row : rows) codes.push_back(column.IsMissing(row) ? kBlank : column.codes[row]);
  return codes;
}

void AppendValue(double value, Column& column) {
  if (column.IsNumeric()) {
    column.numbers.push_back(value);
  } else {
    column.codes.push_back(std::isnan(value) ? kMissingCode : static_cast<int32_t>(value));
  }
}

bool FitsColumn(std::span<const double> values, const ColumnSpec& spec) {
  return std::all_of(values.begin(), values.end(), [&](double value) {
    if (spec.type != ColumnType::kCategory) return !std::isinf(value);
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(spec.levels.size()));
  });
}

bool IsContinuous(const Column& column, std::span<const double> values, size_t most_levels) {
  if (!column.IsNumeric() || column.spec.role == Role::kTarget) return false;
  std::set<double> distinct;
  size_t present = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    ++present;
    if (distinct.insert(value).second && distinct.size() > most_levels) return true;
  }
  return present >= NumberForm::kFewestValues && present < 2 * distinct.size();
}

}  // namespace churnlab

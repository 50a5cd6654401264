#include "models/synth/column_values.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {

std::vector<double> ValuesOf(const Column& column, std::span<const size_t> rows) {
  if (column.IsNumeric()) return Take(column.numbers, rows);
  std::vector<double> codes;
  for (const size_t row : rows) codes.push_back(column.IsMissing(row) ? kBlank : column.codes[row]);
  return codes;
}

bool EnoughCustomersHaveAValue(std::span<const double> values, Owners owners) {
  HolderCount holders;
  for (size_t row = 0; row < values.size() && !holders.IsCommon(); ++row) {
    if (!std::isnan(values[row])) holders.Add(owners[row]);
  }
  return holders.IsCommon();
}

std::vector<double> LearnableValues(const Column& column, std::span<const size_t> rows,
                                    Owners owners) {
  std::vector<double> values = ValuesOf(column, rows);
  if (!EnoughCustomersHaveAValue(values, owners)) std::ranges::fill(values, kBlank);
  return values;
}

void AppendValue(double value, Column& column) {
  if (column.IsNumeric()) {
    column.numbers.push_back(value);
  } else {
    column.codes.push_back(std::isnan(value) ? kMissingCode : static_cast<int32_t>(value));
  }
}

std::string DescribeLevel(const ColumnSpec& spec, double value) {
  if (std::isnan(value)) return "is blank";
  return "is " + (spec.type == ColumnType::kCategory
                      ? Quote(spec.levels[static_cast<size_t>(value)])
                      : FormatValue(spec, value));
}

bool FitsColumn(std::span<const double> values, const ColumnSpec& spec) {
  return std::ranges::all_of(values, [&](double value) {
    if (spec.type != ColumnType::kCategory) return !std::isinf(value);
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(spec.levels.size()));
  });
}

bool IsContinuous(const Column& column, std::span<const double> values, Owners owners,
                  size_t most_levels) {
  if (!column.IsNumeric() || column.spec.role == Role::kTarget) return false;
  std::map<double, std::pair<HolderCount, size_t>> levels;
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    auto& [holders, rows] = levels[values[row]];
    holders.Add(owners[row]);
    ++rows;
    if (levels.size() > most_levels) return true;
  }
  size_t present = 0;
  size_t rare = 0;
  for (const auto& [value, level] : levels) {
    present += level.second;
    rare += level.first.IsCommon() ? 0 : level.second;
  }
  return 10 * rare > present;
}

}  // namespace churnlab

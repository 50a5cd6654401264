#include "churnlab/table.h"

#include <array>
#include <cmath>

#include "data/table/cell_format.h"
#include "data/table/columns.h"

namespace churnlab {

std::string_view Name(ColumnType type) {
  constexpr std::array kNames = {"number", "category", "date", "text"};
  return kNames.at(static_cast<size_t>(type));
}

std::string_view Name(Role role) {
  constexpr std::array kNames = {"feature",  "target",  "id",      "personal", "leak",
                                 "constant", "dropped", "dropped", "dropped"};
  return kNames.at(static_cast<size_t>(role));
}

bool Column::IsMissing(size_t row) const {
  if (IsNumeric()) return std::isnan(numbers[row]);
  return spec.type == ColumnType::kCategory ? codes[row] == kMissingCode : texts[row].empty();
}

std::string Column::Text(size_t row) const {
  if (IsMissing(row)) return "";
  if (IsNumeric()) return FormatValue(spec, numbers[row]);
  return spec.type == ColumnType::kCategory ? spec.levels[codes[row]] : texts[row];
}

std::optional<size_t> Table::Find(std::string_view column) const {
  return FindName(ColumnNames(*this), column);
}

const Column& Table::Get(std::string_view column) const {
  return columns[RequireName(ColumnNames(*this), column, name, "")];
}

}  // namespace churnlab

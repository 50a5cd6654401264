#include "churnlab/table.h"

#include <array>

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

std::string Column::Text(size_t row) const {
  if (IsMissing(row)) return "";
  if (IsNumeric()) return FormatValue(spec, numbers[row]);
  return spec.type == ColumnType::kCategory ? spec.levels[codes[row]] : texts[row];
}

std::optional<size_t> Table::Find(std::string_view column) const {
  return FindName(ColumnNames(*this), column);
}

const Column& Table::Get(std::string_view column) const {
  for (const Column& one : columns) {
    if (one.spec.name == column) return one;
  }
  return columns[RequireName(ColumnNames(*this), column, name, "")];
}

}  // namespace churnlab

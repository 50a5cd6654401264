#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "churnlab/table.h"

namespace churnlab {

using RowList = std::vector<size_t>;

RowList AllRows(size_t count);
std::vector<std::string> ColumnNames(const Table& table);
Schema SchemaOf(const Table& table);

// Looks a name up as Table::Find does.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view wanted);

// The same, but refuses an unknown name. `option` is where the user gave it, if anywhere.
size_t RequireName(std::span<const std::string> names, std::string_view wanted,
                   std::string_view table_name, std::string_view option);

// Null if there is none. `type` chooses where a batch holds one column twice, in two types.
const Column* FindColumn(const Table& table, std::string_view name,
                         std::optional<ColumnType> type = std::nullopt);

// Adds the column to the schema, so that a TableSource also reads it as `type` if it is there.
void AlsoRead(const std::string& name, ColumnType type, Schema& schema);

// The values at `rows`, in that order. Empty `values` give an empty result.
template <typename T>
std::vector<T> Take(const std::vector<T>& values, std::span<const size_t> rows) {
  std::vector<T> taken;
  if (values.empty()) return taken;
  taken.reserve(rows.size());
  for (const size_t row : rows) taken.push_back(values[row]);
  return taken;
}

Column Take(const Column& column, std::span<const size_t> rows);
Table Take(const Table& table, std::span<const size_t> rows);

// The sorted values of a numeric column in those rows, without the missing ones.
std::vector<double> SortedNumbers(const Column& column, std::span<const size_t> rows);

// A column's cells as dense codes: equal cells share one, and numbers' codes rise with the number.
struct DistinctValues {
  // By row; kMissingCode where missing.
  std::vector<int32_t> codes;
  // By code: how many rows have it, and the first of them.
  std::vector<size_t> counts;
  RowList first_rows;
  size_t missing = 0;

  [[nodiscard]] size_t size() const { return counts.size(); }
  [[nodiscard]] size_t present() const { return codes.size() - missing; }
  // How many rows share this row's value, or its lack of one.
  [[nodiscard]] size_t CountAt(size_t row) const {
    return codes[row] == kMissingCode ? missing : counts[codes[row]];
  }
};

DistinctValues FindDistinct(const Column& column);

// The same cells, as they are written, in a column of another type.
Column ToCategory(const Column& column);
Column ToText(Column column);

}  // namespace churnlab

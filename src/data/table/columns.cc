#include "data/table/columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"

namespace churnlab {
namespace {

// Numbers the runs of equal keys, in rising order.
template <typename Key, typename T>
void CodeBySorting(const Column& column, const std::vector<T>& cells, DistinctValues& values) {
  std::vector<std::pair<Key, uint32_t>> keyed;
  keyed.reserve(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (!column.IsMissing(row)) keyed.emplace_back(cells[row], row);
  }
  std::ranges::sort(keyed);
  int32_t code = kMissingCode;
  for (size_t i = 0; i < keyed.size(); ++i) {
    if (i == 0 || keyed[i].first != keyed[i - 1].first) ++code;
    values.codes[keyed[i].second] = code;
  }
}

void CodeUsedLevels(const Column& column, DistinctValues& values) {
  std::vector<int32_t> used_before(column.spec.levels.size() + 1);
  for (const int32_t code : column.codes) {
    if (code != kMissingCode) used_before[code + 1] = 1;
  }
  std::partial_sum(used_before.begin(), used_before.end(), used_before.begin());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.codes[row] != kMissingCode) values.codes[row] = used_before[column.codes[row]];
  }
}

}  // namespace

RowList AllRows(size_t count) {
  RowList rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<std::string> ColumnNames(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.spec.name);
  return names;
}

Schema SchemaOf(const Table& table) {
  Schema schema{.missing = table.missing};
  for (const Column& column : table.columns) schema.columns.push_back(column.spec);
  return schema;
}

std::optional<size_t> FindName(std::span<const std::string> names, std::string_view wanted) {
  wanted = Trim(wanted);
  if (const auto exact = std::ranges::find(names, wanted); exact != names.end()) {
    return exact - names.begin();
  }
  const std::string folded = Fold(wanted);
  const auto matches = [&](const std::string& name) { return Fold(name) == folded; };
  if (std::ranges::count_if(names, matches) != 1) return std::nullopt;
  return std::ranges::find_if(names, matches) - names.begin();
}

size_t RequireName(std::span<const std::string> names, std::string_view wanted,
                   std::string_view table_name, std::string_view option) {
  if (const std::optional<size_t> index = FindName(names, wanted)) return *index;
  Fail("{} has no column {}{}.{} Choose from {}.", table_name, Quote(wanted),
       option.empty() ? "" : " for " + Spell(option), DidYouMean(wanted, names),
       QuoteList(names, 60));
}

const Column* FindColumn(const Table& table, std::string_view name,
                         std::optional<ColumnType> type) {
  for (const Column& column : table.columns) {
    if (column.spec.name == name && column.spec.type == type.value_or(column.spec.type))
      return &column;
  }
  std::vector<std::string> names;
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (type && column.spec.type != *type) continue;
    names.push_back(column.spec.name);
    columns.push_back(&column);
  }
  const std::optional<size_t> index = FindName(names, name);
  return index ? columns[*index] : nullptr;
}

void AlsoRead(const std::string& name, ColumnType type, Schema& schema) {
  const auto is_same = [&](const ColumnSpec& spec) {
    return spec.name == name && spec.type == type;
  };
  if (!name.empty() && std::ranges::none_of(schema.columns, is_same))
    schema.columns.push_back({.name = name, .type = type, .role = Role::kDropped});
}

Column Take(const Column& column, std::span<const size_t> rows) {
  return {column.spec, Take(column.numbers, rows), Take(column.codes, rows),
          Take(column.texts, rows)};
}

Table Take(const Table& table, std::span<const size_t> rows) {
  Table taken{.name = table.name, .missing = table.missing};
  for (const Column& column : table.columns) taken.columns.push_back(Take(column, rows));
  return taken;
}

std::vector<double> SortedNumbers(const Column& column, std::span<const size_t> rows) {
  std::vector<double> values = Take(column.numbers, rows);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

DistinctValues FindDistinct(const Column& column) {
  DistinctValues values;
  values.codes.assign(column.size(), kMissingCode);
  if (column.IsNumeric()) {
    CodeBySorting<double>(column, column.numbers, values);
  } else if (column.spec.type == ColumnType::kText) {
    CodeBySorting<std::string_view>(column, column.texts, values);
  } else {
    CodeUsedLevels(column, values);
  }
  for (size_t row = 0; row < column.size(); ++row) {
    if (values.codes[row] == kMissingCode) {
      ++values.missing;
      continue;
    }
    const auto code = static_cast<size_t>(values.codes[row]);
    if (code >= values.size()) {
      values.counts.resize(code + 1);
      values.first_rows.resize(code + 1);
    }
    if (values.counts[code]++ == 0) values.first_rows[code] = row;
  }
  return values;
}

Column ToCategory(const Column& column) {
  DistinctValues values = FindDistinct(column);
  Column category{
      .spec = {.name = column.spec.name, .type = ColumnType::kCategory, .role = column.spec.role},
      .codes = std::move(values.codes)};
  category.spec.value_labels = column.spec.value_labels;
  for (const size_t row : values.first_rows) category.spec.levels.push_back(column.Text(row));
  return category;
}

Column ToText(Column column) {
  if (column.spec.type == ColumnType::kText) return column;
  Column text{
      .spec = {.name = column.spec.name, .type = ColumnType::kText, .role = column.spec.role}};
  for (size_t row = 0; row < column.size(); ++row) text.texts.push_back(column.Text(row));
  return text;
}

}  // namespace churnlab

#pragma once

#include <vector>

#include "data/dataset/owners.h"

namespace churnlab {

// One row's values by column, as ValuesOf gives them.
using CellRow = std::span<const double>;
using ColumnSpecs = std::span<const ColumnSpec>;

// The training cells of the generated columns, from LearnableValues. `values` is columns x rows.
struct CellGrid {
  // A number with at most `most_levels` values may be learnt as levels. `owners` is by place in
  // `rows`.
  static CellGrid Of(std::span<const Column* const> columns, std::span<const size_t> rows,
                     RowList owners, size_t most_levels);

  [[nodiscard]] size_t width() const { return specs.size(); }
  [[nodiscard]] size_t rows() const { return values.front().size(); }
  [[nodiscard]] bool IsNumeric(size_t column) const {
    return specs[column].type != ColumnType::kCategory && specs[column].role != Role::kTarget;
  }
  [[nodiscard]] bool IsDate(size_t column) const { return specs[column].type == ColumnType::kDate; }
  // A function from column to value.
  [[nodiscard]] auto Row(size_t row) const {
    return [this, row](size_t column) { return values[column][row]; };
  }
  // Sets just those columns of `row`, which it makes as wide as the table.
  void Fill(size_t index, std::span<const size_t> columns, std::vector<double>& row) const {
    row.resize(width());
    for (const size_t column : columns) row[column] = values[column][index];
  }

  std::vector<ColumnSpec> specs{};
  std::vector<std::vector<double>> values{};
  // Whether a column is learnt as a number rather than as levels.
  std::vector<bool> continuous{};
  // By row, its customer.
  RowList owners{};
  // So many leading columns are never drawn: the generator is told them.
  size_t given = 0;
};

}  // namespace churnlab

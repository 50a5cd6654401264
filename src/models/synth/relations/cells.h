#pragma once

#include <vector>

#include "data/dataset/owners.h"

namespace churnlab {

// The training cells of the generated columns, from LearnableValues. `values` is columns x rows.
struct Cells {
  std::vector<ColumnSpec> specs;
  std::vector<std::vector<double>> values;
  // Whether a column is learnt as a number rather than as levels.
  std::vector<bool> continuous;
  // By row, its customer.
  RowList owners;

  [[nodiscard]] size_t width() const { return specs.size(); }
  [[nodiscard]] size_t rows() const { return values.front().size(); }
  [[nodiscard]] bool IsNumeric(size_t column) const {
    return specs[column].type != ColumnType::kCategory && specs[column].role != Role::kTarget;
  }
  // A function from column to value.
  [[nodiscard]] auto Row(size_t row) const {
    return [this, row](size_t column) { return values[column][row]; };
  }
};

}  // namespace churnlab

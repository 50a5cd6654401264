#include "models/synth/rules/cells.h"

#include "models/synth/column_values.h"

namespace churnlab {

CellGrid CellGrid::Of(std::span<const Column* const> columns, std::span<const size_t> rows,
                      RowList owners, size_t most_levels) {
  CellGrid cells{.owners = std::move(owners)};
  for (const Column* column : columns) {
    cells.specs.push_back(column->spec);
    cells.values.push_back(LearnableValues(*column, rows, cells.owners));
    cells.continuous.push_back(
        IsContinuous(*column, cells.values.back(), cells.owners, most_levels));
  }
  return cells;
}

}  // namespace churnlab

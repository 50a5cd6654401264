#pragma once

#include <span>

#include "base/store/model_file.h"
#include "churnlab/table.h"

namespace churnlab {

// The values that a column of numbers or dates may be given: in a range, and on a grid.
struct NumberForm {
  static NumberForm Load(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] double Nearest(const ColumnSpec& spec, double value) const;

  double low = 0;
  double high = 0;
  // Every value is `low` plus a multiple of this, as prices that end in .99 are; 0 if the decimals
  // say all there is.
  double grid = 0;
};

// The NumberForm::grid on which the values lie. Blanks are ignored.
double FindGrid(const ColumnSpec& spec, std::span<const double> values);

// The least step that the column can write: a last decimal place, or a day or a second in seconds.
double Resolution(const ColumnSpec& spec);

}  // namespace churnlab

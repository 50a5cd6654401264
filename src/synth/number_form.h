#pragma once

#include <span>
#include <vector>

#include "churnlab/table.h"
#include "store/model_file.h"

namespace churnlab {

// The values that a column of numbers or dates may publish: in its range, on its grid, and never an
// extreme that one row alone has.
struct NumberForm {
  // The fewest values, not counting blanks, from which one can be made.
  static constexpr size_t kFewestValues = 5;

  // How many values at each end decide that end of the range.
  static constexpr size_t kEndValues = 3;

  // Sorted, and without blanks. An end that one row alone has is pulled in to midway between the
  // next two values, so that neither takes its place.
  static std::vector<double> Publishable(const ColumnSpec& spec, std::span<const double> values);
  static NumberForm Of(const ColumnSpec& spec, std::span<const double> publishable);
  static NumberForm Load(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] double Nearest(const ColumnSpec& spec, double value) const;

  double low = 0;
  double high = 0;
  // Every value is a multiple of this, such as 0.05 or 1,000; 0 if the decimals say all there is.
  double grid = 0;
};

}  // namespace churnlab

#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/store/model_file.h"
#include "churnlab/table.h"

namespace churnlab {

// A weighted sum of columns plus an offset; or one weight times the product, or ratio, of two.
struct Formula {
  // Model files hold these by their place.
  enum class Kind { kSum, kProduct, kRatio };

  static Formula Copy(size_t column) { return {Kind::kSum, {static_cast<int>(column)}, {1}}; }
  static Formula Load(const ModelReader& in, size_t columns);
  void Save(ModelWriter out) const;

  // `cell` gives a column's value. Not finite if the formula is undefined there.
  template <typename Cell>
  [[nodiscard]] double operator()(const Cell& cell) const {
    if (kind == Kind::kProduct) return weights[0] * cell(operands[0]) * cell(operands[1]);
    if (kind == Kind::kRatio) return weights[0] * cell(operands[0]) / cell(operands[1]);
    double sum = offset;
    for (size_t i = 0; i < operands.size(); ++i) sum += weights[i] * cell(operands[i]);
    return sum;
  }

  // Such as `"limit" - "debt"`, as a value of the column `result`. Dates count in days.
  [[nodiscard]] std::string Describe(std::span<const ColumnSpec> specs, size_t result) const;

  Kind kind = Kind::kSum;
  std::vector<int> operands;
  std::vector<double> weights;
  double offset = 0;
};

// The seconds in a day for a date, and 1 for a number.
double NaturalUnit(const ColumnSpec& spec);
// Whether `value` is `computed`, rounded to a step of `resolution`.
bool RoundsTo(double computed, double value, double resolution);

}  // namespace churnlab

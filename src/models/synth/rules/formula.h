#pragma once

#include <cmath>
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

  enum class Rounding { kNone, kNearest, kDown, kUp };

  static Formula Copy(size_t column) { return {Kind::kSum, {static_cast<int>(column)}, {1}}; }
  static Formula Load(const ModelReader& in, size_t columns);
  void Save(ModelWriter out) const;

  // `cell` gives a column's value. Not finite if the formula is undefined there.
  template <typename Cell>
  [[nodiscard]] double operator()(const Cell& cell) const {
    if (kind == Kind::kProduct) return Round(weights[0] * cell(operands[0]) * cell(operands[1]));
    if (kind == Kind::kRatio) return Round(weights[0] * cell(operands[0]) / cell(operands[1]));
    double sum = offset;
    for (size_t i = 0; i < operands.size(); ++i) sum += weights[i] * cell(operands[i]);
    return Round(sum);
  }
  [[nodiscard]] double At(std::span<const double> row) const {
    return (*this)([&](size_t column) { return row[column]; });
  }
  [[nodiscard]] double Round(double value) const {
    // A product that should be whole may fall just short.
    constexpr double kSlack = 1e-7;
    if (rounding == Rounding::kNone) return value;
    if (rounding == Rounding::kUp) return step * std::ceil(value / step - kSlack);
    return step * std::floor(value / step + (rounding == Rounding::kDown ? 0 : 0.5) + kSlack);
  }
  [[nodiscard]] std::vector<size_t> Columns() const { return {operands.begin(), operands.end()}; }

  // Such as `"limit" - "debt"`, as a value of the column `result`. Dates count in days.
  [[nodiscard]] std::string Describe(std::span<const ColumnSpec> specs, size_t result) const;

  Kind kind = Kind::kSum;
  std::vector<int> operands;
  std::vector<double> weights;
  double offset = 0;
  // To a multiple of `step`.
  Rounding rounding = Rounding::kNone;
  double step = 1;
};

// The seconds in a day for a date, and 1 for a number.
double NaturalUnit(const ColumnSpec& spec);
// Whether `value` is `computed`, rounded to a step of `resolution`.
bool RoundsTo(double computed, double value, double resolution);

}  // namespace churnlab

#pragma once

#include <span>
#include <vector>

#include "models/encode/quantile_map.h"
#include "models/synth/holdings.h"

namespace churnlab {

// The distribution of a column of numbers or dates, as it may be published. A common value that
// stands out, such as a price point, keeps its exact share. The other values are spread along a
// line through the means of runs of customers, which gives a real value back only by chance.
// form() and quantiles() hold no rare value, and may be saved.
class BlurredNumbers {
 public:
  // A stretch of the cumulative distribution, within 0 to 1.
  struct Interval {
    double lower;
    double upper;
  };

  // At least one of the values is not blank. `owners` is by value.
  BlurredNumbers(const ColumnSpec& spec, std::span<const double> values, Owners owners);

  [[nodiscard]] const NumberForm& form() const { return form_; }
  [[nodiscard]] const QuantileMap& quantiles() const { return quantiles_; }

  // Where one of the real values lies in the distribution.
  [[nodiscard]] Interval IntervalOf(double value) const;
  // The blurred value of about the same rank as a real one. `uniform`, from 0 to 1, picks the place
  // in its interval. A blank stays blank.
  [[nodiscard]] double Blur(double value, double uniform = 0.5) const;

  // As many values as the column has, evenly spread over the blurred distribution, and rising.
  [[nodiscard]] std::vector<double> Sorted() const;

 private:
  void Combine(std::span<const Holding> masses, std::span<const Holding> rest);

  ColumnSpec spec_;
  size_t rows_ = 0;
  NumberForm form_;
  QuantileMap quantiles_;
  // By real value, rising.
  std::vector<std::pair<double, Interval>> intervals_;
};

}  // namespace churnlab

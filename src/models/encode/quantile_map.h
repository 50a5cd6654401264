#pragma once

#include <span>
#include <vector>

#include "base/store/model_file.h"

namespace churnlab {

// A column's distribution as a broken line through (probability, value) knots, both rising.
class QuantileMap {
 public:
  // Evenly spaced quantiles of values that are sorted and not empty, as scikit-learn's
  // QuantileTransformer takes them.
  static QuantileMap OfQuantiles(std::span<const double> sorted, size_t knots);

  static QuantileMap Load(const ModelReader& in);
  void Save(ModelWriter out) const;

  // The CDF, from 0 to 1, and its inverse. A value that several knots share ranks in their middle.
  [[nodiscard]] double Rank(double value) const;
  [[nodiscard]] double Value(double probability) const;

  // Appends a knot, clamped so that neither coordinate falls and the probability is at most 1.
  void AddKnot(double probability, double value);
  [[nodiscard]] size_t size() const { return values_.size(); }
  [[nodiscard]] const std::vector<double>& probabilities() const { return probabilities_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  std::vector<double> probabilities_;
  std::vector<double> values_;
};

}  // namespace churnlab

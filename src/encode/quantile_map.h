#pragma once

#include <span>
#include <vector>

#include "store/model_file.h"

namespace churnlab {

// A column's distribution as a broken line through (probability, value) knots, both rising.
class QuantileMap {
 public:
  // These take a column's values, sorted and not empty.
  // Evenly spaced quantiles, as scikit-learn's QuantileTransformer takes them.
  static QuantileMap OfQuantiles(std::span<const double> sorted, size_t knots);
  // The inverse of the empirical CDF: flat across a frequent value's share, so that it comes back
  // exactly, and sloping between the others.
  static QuantileMap OfDistribution(std::span<const double> sorted);

  static QuantileMap Load(const ModelReader& in);
  void Save(ModelWriter out) const;

  // From 0 to 1. A value that several knots share ranks in their middle.
  [[nodiscard]] double Rank(double value) const;
  [[nodiscard]] double Value(double probability) const;

 private:
  void AddKnot(double probability, double value);

  std::vector<double> probabilities_;
  std::vector<double> values_;
};

}  // namespace churnlab

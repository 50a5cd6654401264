#pragma once

#include <span>
#include <vector>

#include "models/predict/forest.h"

namespace churnlab {

// A sparse matrix, row by row.
struct SparseRows {
  std::vector<int64_t> starts = {0};
  std::vector<int64_t> columns{};
  std::vector<double> values{};

  [[nodiscard]] size_t rows() const { return starts.size() - 1; }
  // Columns must rise within a row.
  void Add(size_t column, double value) {
    columns.push_back(static_cast<int64_t>(column));
    values.push_back(value);
  }
  // The mean of each of the `width` columns.
  [[nodiscard]] std::vector<double> Means(size_t width) const;
  void EndRow() { starts.push_back(std::ssize(values)); }
};

// By feature and then by row, what the feature adds to the average logit.
using ShapValues = std::vector<std::vector<double>>;

// The mean absolute value.
double MeanSize(std::span<const double> values);

// Exact (Lundberg et al., 2020), with absent features following the trees' cover.
ShapValues TreeShap(const Forest& forest, const FeatureMatrix& features);
// The forest's mean logit by cover. With a row's TreeShap values, it adds up to the row's logit.
double AverageLogit(const Forest& forest);

// For a linear model, where a feature's value is its own terms less their training mean. The
// weights of feature f run from `firsts[f]` to `firsts[f + 1]`, and the intercept comes before.
ShapValues LinearShap(const SparseRows& design, std::span<const double> weights,
                      std::span<const double> design_means, std::span<const size_t> firsts);

}  // namespace churnlab

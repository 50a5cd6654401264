#pragma once

#include <span>
#include <vector>

#include "models/predict/forest.h"

namespace churnlab {

// A sparse matrix, row by row. A table of kMaxTrainingCells gives fewer than 2^31 values.
struct SparseRows {
  std::vector<int32_t> starts = {0};
  std::vector<int32_t> columns{};
  std::vector<double> values{};

  [[nodiscard]] size_t rows() const { return starts.size() - 1; }
  // Columns must rise within a row.
  void Add(size_t column, double value) {
    columns.push_back(static_cast<int32_t>(column));
    values.push_back(value);
  }
  // The mean of each of the `width` columns.
  [[nodiscard]] std::vector<double> Means(size_t width) const;
  void EndRow() { starts.push_back(static_cast<int32_t>(values.size())); }
};

// By feature and then by row, what the feature adds to the average logit.
using ShapValues = std::vector<std::vector<double>>;

// The mean absolute value.
double MeanSize(std::span<const double> values);

// The forest's mean logit by cover. With a row's SHAP values, it adds up to the row's logit.
double AverageLogit(const Forest& forest);

// For a linear model, where a feature's value is its own terms less their training mean. The
// weights of feature f run from `firsts[f]` to `firsts[f + 1]`, and the intercept comes before.
ShapValues LinearShap(const SparseRows& design, std::span<const double> weights,
                      std::span<const double> design_means, std::span<const size_t> firsts);

}  // namespace churnlab

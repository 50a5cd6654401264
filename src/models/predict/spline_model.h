#pragma once

#include <optional>
#include <vector>

#include "models/encode/features.h"
#include "models/encode/quantile_map.h"
#include "models/predict/shap.h"

namespace churnlab {

// Logistic regression with a weight for each level, and a piecewise-linear curve in each number's
// rank. Ranks make it deaf to outliers and to the scale.
class SplineModel {
 public:
  // A feature's weights: one for each knot or level, and then one for a blank.
  struct Term {
    size_t first;
    size_t count;
    std::optional<QuantileMap> ranks;
  };

  // Places the knots; all weights start at 0.
  explicit SplineModel(const FeatureMatrix& features);
  SplineModel(const ModelReader& in, const std::vector<int>& levels);
  void Save(ModelWriter out) const;

  // Rows x weights: its product with the weights gives the logits.
  [[nodiscard]] SparseRows Design(const FeatureMatrix& features) const;
  // Training keeps the squared product of this matrix and the weights small.
  [[nodiscard]] SparseRows Penalty() const;
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  // `design` is that of the training rows, from whose mean explanations start.
  void SetWeights(std::vector<double> weights, const SparseRows& design);
  [[nodiscard]] std::vector<double> Logits(const FeatureMatrix& features) const;
  [[nodiscard]] ShapValues Explain(const FeatureMatrix& features) const;

 private:
  // Returns the number of weights so far.
  size_t AddTerm(int levels, std::optional<QuantileMap> ranks);
  template <typename Visit>
  void ForEachBasis(const float* row, const Visit& visit) const;

  std::vector<Term> terms_;
  // The intercept comes first.
  std::vector<double> weights_;
  std::vector<double> design_means_;
};

}  // namespace churnlab

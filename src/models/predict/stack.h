#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include "models/predict/classifier.h"
#include "models/predict/forest.h"
#include "models/predict/spline_model.h"
#include "models/predict/tree_shap.h"

namespace churnlab {

// The classifier of "stack", "xgboost" and "tree": a forest, with a share `spline_weight` of each
// logit taken from a spline model if it has one.
struct Stack final : Classifier {
  explicit Stack(FeatureEncoder features) : encoder(std::move(features)) {}

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override;
  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override;
  [[nodiscard]] Explanations ExplainRoughly(const Table& table,
                                            std::span<const size_t> rows) const override;
  void Save(ModelWriter out) const override;

  FeatureEncoder encoder;
  Forest forest;
  std::optional<SplineModel> splines;
  double spline_weight = 0;

 private:
  [[nodiscard]] Explanations WithSplines(const FeatureMatrix& features, ShapValues of_trees) const;

  // Made at the first call of ExplainRoughly.
  mutable std::once_flag explained_;
  mutable std::optional<TreeExplainer<float>> explainer_;
};

}  // namespace churnlab

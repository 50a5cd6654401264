#pragma once

#include <optional>
#include <utility>

#include "models/predict/classifier.h"
#include "models/predict/forest.h"
#include "models/predict/spline_model.h"

namespace churnlab {

// Trees and, if it has one, a spline model, with their logits mixed.
struct Stack final : Classifier {
  explicit Stack(FeatureEncoder features) : encoder(std::move(features)) {}

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override;
  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override;
  void Save(ModelWriter out) const override;

  FeatureEncoder encoder;
  Forest forest;
  std::optional<SplineModel> splines;
  double spline_weight = 0;
};

}  // namespace churnlab

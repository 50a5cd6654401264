#pragma once

#include "churnlab/context.h"
#include "models/predict/shap.h"

namespace churnlab {

struct LinearLoss {
  double churner_weight = 1;
  // In place of the log loss, that of a support vector machine: max(0, 1 - margin)^2.
  bool squared_hinge = false;
};

// Minimises the summed loss of design * w, plus strength * |penalty * w|^2 / 2, starting from
// `weights` and leaving the result there. `design` is labels x weights.
void SolveLinear(const SparseRows& design, std::span<const int8_t> labels,
                 const SparseRows& penalty, double strength, std::vector<double>& weights,
                 const Context& context, LinearLoss loss = {});

}  // namespace churnlab

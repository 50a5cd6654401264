#pragma once

#include "math/metrics/calibration.h"
#include "models/predict/classifier.h"

namespace churnlab {

// A classifier and its calibration.
struct RiskModel {
  std::shared_ptr<const Classifier> classifier;
  Calibration calibration;

  // Each row's probability of churn, never 0 or 1. It is rounded to the kRiskDecimals that are
  // written, so that metrics and files agree exactly.
  [[nodiscard]] std::vector<double> Risks(const Table& table, std::span<const size_t> rows,
                                          const Context& context) const;
};

inline constexpr int kRiskDecimals = 8;

}  // namespace churnlab

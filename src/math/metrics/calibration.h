#pragma once

#include "math/metrics/logistic.h"

namespace churnlab {

// Platt (1999): a straight line in the logit.
struct Calibration {
  double slope = 1;
  double intercept = 0;

  [[nodiscard]] double Probability(double logit) const {
    return Sigmoid(slope * logit + intercept);
  }
};

// The logits must come from a model that did not see these rows. Few rows move the line little,
// and it never reverses the ranking. It starts from adding `shift` to them.
Calibration FitCalibration(std::span<const double> unshifted, std::span<const int8_t> labels,
                           double shift = 0);

// Keeps the slope, and moves the intercept until these rows' mean risk is their churn rate.
Calibration MatchRate(Calibration line, std::span<const double> logits,
                      std::span<const int8_t> labels);

}  // namespace churnlab

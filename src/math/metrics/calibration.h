#pragma once

#include "math/metrics/logistic.h"

namespace churnlab {

// Platt (1999): turns a model's log-odds into a probability, through a straight line.
struct Calibration {
  double slope = 1;
  double intercept = 0;

  [[nodiscard]] double Probability(double logit) const {
    return Sigmoid(slope * logit + intercept);
  }
};

// Fits the line to log-odds from a model that did not see these rows. A prior holds it near
// `logit + shift` when rows are few, and its slope stays positive.
Calibration FitCalibration(std::span<const double> unshifted, std::span<const int8_t> labels,
                           double shift = 0);

// Keeps the slope, and moves the intercept until these rows' mean risk is their churn rate.
Calibration MatchRate(Calibration line, std::span<const double> logits,
                      std::span<const int8_t> labels);

}  // namespace churnlab

#include "math/metrics/calibration.h"

#include <algorithm>
#include <vector>

namespace churnlab {
namespace {

// Precisions of a normal prior around the identity.
constexpr double kSlopePrior = 10;
constexpr double kInterceptPrior = 2;
constexpr double kLeastSlope = 0.05;

double Objective(Calibration line, std::span<const double> logits, std::span<const int8_t> labels) {
  double total =
      (kSlopePrior * std::pow(line.slope - 1, 2) + kInterceptPrior * std::pow(line.intercept, 2)) /
      2;
  for (size_t i = 0; i < logits.size(); ++i)
    total += LossAtLogit(line.slope * logits[i] + line.intercept, labels[i]);
  return total;
}

Calibration NewtonStep(Calibration line, std::span<const double> logits,
                       std::span<const int8_t> labels) {
  double by_slope = kSlopePrior * (line.slope - 1);
  double by_intercept = kInterceptPrior * line.intercept;
  double slope_slope = kSlopePrior;
  double slope_intercept = 0;
  double intercept_intercept = kInterceptPrior;
  for (size_t i = 0; i < logits.size(); ++i) {
    const double p = line.Probability(logits[i]);
    by_slope += (p - labels[i]) * logits[i];
    by_intercept += p - labels[i];
    slope_slope += p * (1 - p) * logits[i] * logits[i];
    slope_intercept += p * (1 - p) * logits[i];
    intercept_intercept += p * (1 - p);
  }
  const double determinant = slope_slope * intercept_intercept - slope_intercept * slope_intercept;
  const double slope =
      std::max(kLeastSlope - line.slope,
               (slope_intercept * by_intercept - intercept_intercept * by_slope) / determinant);
  return {slope, -(by_intercept + slope_intercept * slope) / intercept_intercept};
}

}  // namespace

Calibration FitCalibration(std::span<const double> unshifted, std::span<const int8_t> labels,
                           double shift) {
  std::vector<double> logits(unshifted.begin(), unshifted.end());
  for (double& logit : logits) logit += shift;
  Calibration line;
  double objective = Objective(line, logits, labels);
  for (int iteration = 0; iteration < 50; ++iteration) {
    Calibration step = NewtonStep(line, logits, labels);
    const auto moved = [&] {
      return Calibration{line.slope + step.slope, line.intercept + step.intercept};
    };
    for (int halving = 0; halving < 30 && Objective(moved(), logits, labels) > objective;
         ++halving) {
      step = {step.slope / 2, step.intercept / 2};
    }
    line = moved();
    objective = Objective(line, logits, labels);
    if (std::abs(step.slope) + std::abs(step.intercept) < 1e-6) break;
  }
  return {line.slope, line.intercept + line.slope * shift};
}

Calibration MatchRate(Calibration line, std::span<const double> logits,
                      std::span<const int8_t> labels) {
  // The prior, around where the line was, holds it there if the rows are told apart perfectly.
  const double start = line.intercept;
  for (int iteration = 0; iteration < 50; ++iteration) {
    double excess = kInterceptPrior * (line.intercept - start);
    double curvature = kInterceptPrior;
    for (size_t i = 0; i < logits.size(); ++i) {
      const double p = line.Probability(logits[i]);
      excess += p - labels[i];
      curvature += p * (1 - p);
    }
    const double step = std::clamp(excess / curvature, -0.5, 0.5);
    line.intercept -= step;
    if (std::abs(step) < 1e-6) break;
  }
  return line;
}

}  // namespace churnlab

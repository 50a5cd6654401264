#pragma once

#include <cmath>

#include "churnlab/estimate.h"

namespace churnlab {

// Standard errors on each side of a 95% interval.
inline constexpr double kErrorsIn95 = 1.959963984540054;

inline Estimate WithError(double value, double standard_error) {
  return {value, value - kErrorsIn95 * standard_error, value + kErrorsIn95 * standard_error};
}

// For a ratio whose log is normal.
inline Estimate Exponential(const Estimate& log) {
  return {std::exp(log.value), std::exp(log.low), std::exp(log.high)};
}

// The chance that a standard normal is above `z`.
inline double NormalTail(double z) { return std::erfc(z / std::sqrt(2.0)) / 2; }

}  // namespace churnlab

#pragma once

#include <cmath>

#include "base/random/philox.h"

namespace churnlab::diffusion::cuda {

CHURNLAB_HOST_DEVICE float Clamp(float x, float low, float high) {
  return x < low ? low : x > high ? high : x;
}

// NormalQuantile in floats, since most GPUs are slow in doubles. The argument is a double only so
// that the upper tail keeps its digits. Abramowitz and Stegun's 26.2.23 is within 4.5e-4, and one
// Newton step squares that.
CHURNLAB_HOST_DEVICE float FloatNormalQuantile(double probability) {
  const auto tail = static_cast<float>(probability < 0.5 ? probability : 1 - probability);
  const float t = std::sqrt(-2 * std::log(tail));
  float z = t - (2.515517F + t * (0.802853F + t * 0.010328F)) /
                    (1 + t * (1.432788F + t * (0.189269F + t * 0.001308F)));
  z += (0.5F * std::erfc(z * 0.70710678F) - tail) / (0.39894228F * std::exp(-0.5F * z * z));
  return probability < 0.5 ? -z : z;
}

}  // namespace churnlab::diffusion::cuda

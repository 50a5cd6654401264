#include "math/noise/accounting.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

// The last point from `low` to `high` that is not yet `past`.
double LastBefore(double low, double high, const auto& past) {
  constexpr int kHalvings = 200;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (past(middle) ? high : low) = middle;
  }
  return low;
}

}  // namespace

double DeltaOf(double rho, double epsilon) {
  // Every order above 1 gives a valid bound, and the least is where the slope turns.
  const double order = LastBefore(1 + 1e-9, (epsilon + 1) / (2 * rho) + 2, [&](double alpha) {
    return (2 * alpha - 1) * rho - epsilon + std::log1p(-1 / alpha) > 0;
  });
  return std::min(1.0, std::exp((order - 1) * (order * rho - epsilon) +
                                order * std::log1p(-1 / order) - std::log(order - 1)));
}

double RhoFor(double epsilon, double delta) {
  constexpr double kRoundingRoom = 1 - 1e-9;
  return kRoundingRoom *
         LastBefore(0, epsilon + 1, [&](double rho) { return DeltaOf(rho, epsilon) > delta; });
}

// By their proposition 25, the tail is under that of the normal distribution moved by one.
double NoiseCeiling(double variance, double chance) {
  constexpr double kFarthest = 40;
  const double deviations =
      LastBefore(0, kFarthest, [&](double z) { return std::erfc(z / std::sqrt(2)) / 2 < chance; });
  return std::floor(deviations * std::sqrt(variance)) + 2;
}

}  // namespace churnlab

#pragma once

#include <span>
#include <vector>

namespace churnlab {

struct Mode {
  double weight;
  double mean;
  double deviation;

  // The log of the weight times the normal density, up to a constant.
  [[nodiscard]] double LogDensity(double value) const;
};

// A variational Gaussian mixture with a stick-breaking prior (Blei and Jordan, 2006), fitted to
// sorted values. Of ten modes it keeps those that weigh 0.005 or more and are some value's
// likeliest.
std::vector<Mode> FitMixture(std::span<const double> sorted);

}  // namespace churnlab

#pragma once

#include <functional>
#include <vector>

namespace churnlab {

// A smooth function's value at a point, and its gradient.
struct Slope {
  double value = 0;
  std::vector<double> gradient;
};

// The lowest point near `start`, by BFGS with steps of at most 1. It is for the logs of a few
// parameters, and a loss that is the mean over customers.
std::vector<double> Minimise(const std::function<Slope(const std::vector<double>&)>& loss_at,
                             std::vector<double> start);

}  // namespace churnlab

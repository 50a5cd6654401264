#pragma once

#include <span>

namespace churnlab {

// How two samples' counts, over the same bins, differ.
struct Shift {
  // The population stability index.
  double psi = 0;
  // The chance of as large a difference between two samples of one population, by the G-test.
  double p_value = 1;
};

Shift MeasureShift(std::span<const double> before, std::span<const double> after);

}  // namespace churnlab

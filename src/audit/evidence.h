#pragma once

namespace churnlab {

// A figure and its standard error.
struct Evidence {
  double value = 0;
  double error = 0;

  // Whether it passes `limit`, and is further from what fresh rows score than chance would take it.
  [[nodiscard]] bool Exceeds(double limit, double fresh) const {
    return value > limit && value > fresh + 3 * error;
  }
};

}  // namespace churnlab

#pragma once

#include <cmath>
#include <cstddef>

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

// How much commoner something is among some rows than among their control, with the pooled error.
inline Evidence ExtraShare(size_t hits, size_t rows, size_t control_hits, size_t control_rows) {
  const auto share = [](size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const double pooled = share(hits + control_hits, rows + control_rows);
  return {share(hits, rows) - share(control_hits, control_rows),
          std::sqrt(pooled * (1 - pooled) * (share(1, rows) + share(1, control_rows)))};
}

}  // namespace churnlab

#pragma once

#include <span>
#include <vector>

namespace churnlab {

// One customer's cumulative hazard: a broken line through the knots, and straight after the last.
struct HazardCurve {
  // The time that they are expected to stay within `length` from tenure `from` on, given that they
  // have reached it. Time further off counts less, by a factor of exp(-discount) for each unit.
  struct Time {
    double all = 0;
    double past_the_data = 0;
  };

  [[nodiscard]] double Until(double tenure) const;
  // The chance of staying longer than `to`, for one who has stayed longer than `from`. A negative
  // `from` is before the start.
  [[nodiscard]] double Share(double from, double to) const;
  [[nodiscard]] Time ExpectedTime(double from, double length, double discount) const;

  // They rise from 0.
  std::span<const double> knots;
  // Customers leave only at whole tenures, and so stay out each period that they begin.
  bool stepped;
  // By knot.
  std::vector<double> totals{};
  double final_rate = 0;
};

}  // namespace churnlab

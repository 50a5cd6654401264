#pragma once

#include <cstddef>

#include "math/survival/stay.h"

namespace churnlab {

// The times at which customers left, and who was at risk at each. `stays` must outlive it.
struct RiskSets {
  explicit RiskSets(Stays all);

  // How many of the times are at or before `time`.
  [[nodiscard]] size_t CountUntil(double time) const;

  Stays stays;
  std::vector<double> times;
  // By time.
  std::vector<uint32_t> leavers;
  // By stay: it is at risk at the times from `firsts` up to, and not at, `ends`.
  std::vector<uint32_t> firsts, ends;
};

// The cumulative hazard of a customer whose relative risk is 1, with Efron's (1977) ties.
class BaselineHazard {
 public:
  // `risks` is by stay; empty means 1 for all. `sets` must outlive it.
  explicit BaselineHazard(const RiskSets& sets, std::span<const double> risks = {});

  [[nodiscard]] double Until(double time) const { return totals_[sets_.CountUntil(time)]; }
  // What stay `i` lived through, of all the times or of those from `first` up to `end`. A leaver
  // lives through only part of the time at which others leave too.
  [[nodiscard]] double Exposure(size_t i, size_t first = 0, size_t end = SIZE_MAX) const;

  // By time, the summed risks of those at risk and of the leavers.
  [[nodiscard]] const std::vector<double>& at_risk() const { return at_risk_; }
  [[nodiscard]] const std::vector<double>& leaving() const { return leaving_; }

 private:
  const RiskSets& sets_;
  std::vector<double> at_risk_, leaving_;
  // By count of times.
  std::vector<double> totals_;
  // By time, the part of its hazard that a leaver misses.
  std::vector<double> missed_;
};

}  // namespace churnlab

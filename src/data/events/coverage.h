#pragma once

#include <span>
#include <vector>

#include "data/dataset/horizon.h"

namespace churnlab {

// Which days a log can be trusted to cover.
struct Coverage {
  Day first = 0;
  // The last day with its usual share of events, and the last that is known to have ended.
  Day last = 0;
  Day complete = 0;
  // Between days with events, in the last year.
  int longest_gap = 1;
  // Whether it comes by the week or the month.
  bool periodic = false;
  // The last day with any event.
  Day end = 0;
};

// A log's events by day.
class DayCounts {
 public:
  // kNeverDay is not counted.
  explicit DayCounts(std::span<const Day> days);

  // The first and last days, but for a few events that lie far from the rest.
  [[nodiscard]] std::pair<Day, Day> WithoutStrays() const;
  // With `trust_end`, no last days are doubted for having too few events.
  [[nodiscard]] Coverage Cover(bool trust_end) const;

 private:
  [[nodiscard]] double Sum(int from, int to) const;
  [[nodiscard]] int ThinDays() const;

  Day first_ = kNeverDay;
  std::vector<double> counts_;
  // The places in `counts_` that have events.
  std::vector<int> busy_;
};

}  // namespace churnlab

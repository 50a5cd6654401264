#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/estimate.h"

// How long customers stay. Times are tenures, in the curves' unit.
namespace churnlab {

// Kaplan-Meier's. It ends where fewer than five customers are at risk.
struct SurvivalCurve {
  struct Point {
    double time;
    size_t at_risk;
    // Who stay longer than `time`.
    Estimate share;
  };

  std::string name{};
  size_t customers = 0;
  size_t leavers = 0;
  std::vector<Point> points{};
  // Unset if over half are still there at its end.
  std::optional<double> median{};
};

struct SurvivalCurves {
  struct Segments {
    std::string column;
    std::vector<SurvivalCurve> curves;
  };
  // The share who leave after `from` and by `to`, of those who reach `from`.
  struct Hazard {
    double from, to;
    double rate;
    // Whether it is clearly above those around it.
    bool peak = false;
  };
  // The shares of all customers who have left, and who have had another ending.
  struct Incidence {
    double time;
    Estimate left, other;
  };

  // Such as "month"; "period" if it is unknown.
  std::string unit{};
  // The columns that the stays were measured by. Each is empty if there is none.
  std::string tenure{}, start{}, end{}, period{};
  // The day on which the stays that go on were cut off; empty without dates.
  std::string as_of{};
  size_t late_entries = 0;
  // Above 0 if too few were seen from the start. The curves are then of those who reach it.
  double from = 0;
  // The tenure counts completed units, so to stay past 1 is to complete 2.
  bool rounded_down = false;
  // The times to report on.
  std::vector<double> at{};

  SurvivalCurve all{};
  // By the columns that divide them most, the strongest first.
  std::vector<Segments> segments{};
  // By when they joined, the earliest first; and the times that their points are among.
  std::vector<SurvivalCurve> cohorts{};
  std::vector<double> cohort_times{};
  // The rate of leaving of those who joined from `newer_from` on, over that of the rest.
  std::optional<Estimate> newer_hazard_ratio{};
  std::string newer_from{};
  std::vector<Hazard> hazards{};
  // Empty unless other endings were named.
  std::vector<Incidence> incidence{};
};

}  // namespace churnlab

#pragma once

#include <cstddef>
#include <vector>

#include "churnlab/estimate.h"

// Comparing the rates of groups.
namespace churnlab {

struct Proportion {
  double hits = 0;
  double rows = 0;

  [[nodiscard]] double rate() const { return rows > 0 ? hits / rows : 0; }
};

// The first rate less the second: Newcombe (1998), method 10.
Estimate RateDifference(Proportion first, Proportion second);
// The second rate over the first, which must be above 0: Katz et al. (1978).
Estimate RateRatio(Proportion first, Proportion second);

// The chance that a two-sided test at 5% tells the two rates apart, in the right direction.
double PowerToTell(double first_rate, double first_rows, double second_rate, double second_rows);

// Pearson's test that rows and columns are independent. Tests of several strata add up.
struct ChiSquare {
  // Empty rows and columns count for nothing.
  void Add(const std::vector<std::vector<double>>& counts);
  [[nodiscard]] double PValue() const;

  double statistic = 0;
  double freedom = 0;
};

// The standard errors on each side that make so many 95% intervals hold together (Bonferroni).
double ErrorsForAll(size_t intervals);

}  // namespace churnlab

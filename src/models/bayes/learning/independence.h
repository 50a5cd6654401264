#pragma once

#include "models/bayes/learning/strata.h"

namespace churnlab {

enum class Statistic { kG2, kPearson };

// The outcome of a test of independence.
struct Association {
  double statistic = 0;
  // Summed over strata, each by its non-empty rows and columns. With none, nothing was tested.
  double degrees_of_freedom = 0;
  double rows = 0;

  [[nodiscard]] double PValue() const;
  // Whether p <= alpha.
  [[nodiscard]] bool IsSignificant(double alpha) const;
  // About -2 log p, so it also ranks associations whose p is too small for a double.
  [[nodiscard]] double Strength() const;
};

// Tests the strata's subject against `other`, given the variables that form the strata.
Association Associate(const Strata& strata, size_t other, Statistic statistic);

}  // namespace churnlab

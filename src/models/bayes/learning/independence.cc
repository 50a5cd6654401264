#include "models/bayes/learning/independence.h"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace churnlab {
namespace {

struct Margins {
  std::vector<size_t> by_cell;
  std::vector<size_t> by_state;
  size_t total = 0;

  // Returns the degrees of freedom.
  size_t Sum(const Strata::Crosstab& table) {
    by_cell.assign(table.cells(), 0);
    by_state.resize(table.other_states);
    total = 0;
    size_t columns = 0;
    for (size_t state = 0; state < table.other_states; ++state) {
      size_t sum = 0;
      for (size_t cell = 0; cell < table.cells(); ++cell) {
        sum += table.At(cell, state);
        by_cell[cell] += table.At(cell, state);
      }
      by_state[state] = sum;
      total += sum;
      columns += sum > 0 ? 1 : 0;
    }
    const size_t rows = by_cell.size() - std::ranges::count(by_cell, 0);
    return total == 0 ? 0 : (rows - 1) * (columns - 1);
  }
};

double LikelihoodRatio(const Strata::Crosstab& table, const Margins& margins) {
  double half = CountTimesLog(margins.total);
  for (const size_t sum : margins.by_cell) half -= CountTimesLog(sum);
  for (size_t state = 0; state < table.other_states; ++state) {
    half -= CountTimesLog(margins.by_state[state]);
    for (size_t cell = 0; cell < table.cells(); ++cell)
      half += CountTimesLog(table.At(cell, state));
  }
  return 2 * std::max(half, 0.0);
}

double Pearson(const Strata::Crosstab& table, const Margins& margins) {
  double sum = 0;
  for (size_t state = 0; state < table.other_states; ++state) {
    for (size_t cell = 0; cell < table.cells(); ++cell) {
      const double expected = static_cast<double>(margins.by_cell[cell] * margins.by_state[state]) /
                              static_cast<double>(margins.total);
      if (expected > 0) sum += std::pow(table.At(cell, state) - expected, 2) / expected;
    }
  }
  return sum;
}

}  // namespace

double Association::PValue() const {
  namespace policies = boost::math::policies;
  using InDoubles = policies::policy<policies::promote_double<false>,
                                     policies::overflow_error<policies::ignore_error>>;
  if (degrees_of_freedom == 0) return 1;
  return boost::math::gamma_q(degrees_of_freedom / 2, statistic / 2, InDoubles());
}

bool Association::IsSignificant(double alpha) const {
  return Strength() > -2 * std::log(alpha) || PValue() <= alpha;
}

// Chernoff's bound on the chi-squared tail is exp(-strength / 2).
double Association::Strength() const {
  if (degrees_of_freedom == 0) return 0;
  const double ratio = std::max(statistic / degrees_of_freedom, 1e-9);
  return std::copysign(degrees_of_freedom * (ratio - 1 - std::log(ratio)), ratio - 1);
}

Association Associate(const Strata& strata, size_t other, Statistic statistic) {
  Margins margins;
  Association result;
  strata.ForEachCrosstab(other, [&](const Strata::Crosstab& table) {
    const size_t freedom = margins.Sum(table);
    result.rows += static_cast<double>(margins.total);
    if (freedom == 0) return;
    result.degrees_of_freedom += static_cast<double>(freedom);
    result.statistic +=
        statistic == Statistic::kG2 ? LikelihoodRatio(table, margins) : Pearson(table, margins);
  });
  return result;
}

}  // namespace churnlab

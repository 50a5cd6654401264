#include "math/metrics/proportions.h"

#include <boost/math/special_functions/gamma.hpp>
#include <numeric>

#include "math/metrics/normal.h"

namespace churnlab {
namespace {

// Wilson (1927).
Estimate ScoreInterval(Proportion group) {
  constexpr double kSquare = kErrorsIn95 * kErrorsIn95;
  const double centre = (group.hits + kSquare / 2) / (group.rows + kSquare);
  const double margin = kErrorsIn95 * std::sqrt(group.hits * (1 - group.rate()) + kSquare / 4) /
                        (group.rows + kSquare);
  return {group.rate(), centre - margin, centre + margin};
}

}  // namespace

Estimate RateDifference(Proportion first, Proportion second) {
  const Estimate a = ScoreInterval(first);
  const Estimate b = ScoreInterval(second);
  const double value = a.value - b.value;
  return {value, value - std::hypot(a.value - a.low, b.high - b.value),
          value + std::hypot(a.high - a.value, b.value - b.low)};
}

Estimate RateRatio(Proportion first, Proportion second) {
  const double value = second.rate() / first.rate();
  if (second.hits == 0 || (first.hits == first.rows && second.hits == second.rows)) {
    first = {first.hits + 0.5, first.rows + 1};
    second = {second.hits + 0.5, second.rows + 1};
  }
  const double variance = 1 / first.hits - 1 / first.rows + 1 / second.hits - 1 / second.rows;
  const Estimate ratio =
      Exponential(WithError(std::log(second.rate() / first.rate()), std::sqrt(variance)));
  return {value, std::min(value, ratio.low), std::max(value, ratio.high)};
}

double PowerToTell(double first_rate, double first_rows, double second_rate, double second_rows) {
  const double pooled =
      (first_rate * first_rows + second_rate * second_rows) / (first_rows + second_rows);
  const double if_alike = std::sqrt(pooled * (1 - pooled) * (1 / first_rows + 1 / second_rows));
  const double if_apart = std::sqrt(first_rate * (1 - first_rate) / first_rows +
                                    second_rate * (1 - second_rate) / second_rows);
  return NormalTail((kErrorsIn95 * if_alike - std::abs(first_rate - second_rate)) /
                    std::max(if_apart, 1e-300));
}

void ChiSquare::Add(const std::vector<std::vector<double>>& counts) {
  if (counts.empty()) return;
  std::vector<double> columns(counts.front().size());
  for (const std::vector<double>& row : counts) {
    for (size_t j = 0; j < row.size(); ++j) columns[j] += row[j];
  }
  const double all = std::accumulate(columns.begin(), columns.end(), 0.0);
  double rows = 0;
  for (const std::vector<double>& row : counts) {
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    rows += sum > 0 ? 1 : 0;
    for (size_t j = 0; j < row.size(); ++j) {
      const double expected = sum * columns[j] / all;
      if (expected > 0) statistic += std::pow(row[j] - expected, 2) / expected;
    }
  }
  if (rows > 0)
    freedom +=
        (rows - 1) * static_cast<double>(std::ssize(columns) - std::ranges::count(columns, 0) - 1);
}

double ChiSquare::PValue() const {
  return freedom > 0 ? boost::math::gamma_q(freedom / 2, statistic / 2) : 1;
}

double ErrorsForAll(size_t intervals) {
  return std::sqrt(2.0) * boost::math::erfc_inv(0.05 / static_cast<double>(intervals));
}

}  // namespace churnlab

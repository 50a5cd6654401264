// An Experiment's estimates.

#include <unordered_map>

#include "analysis/experiment/experiment.h"
#include "math/metrics/normal.h"

namespace churnlab {

double Experiment::ErrorOfSum(const RowList& places, const std::vector<double>& deviations) const {
  double variance = 0;
  std::unordered_map<size_t, double> by_customer;
  for (size_t k = 0; k < places.size(); ++k) {
    if (clustered) by_customer[customers_[places[k]]] += deviations[k];
    variance += clustered ? 0 : deviations[k] * deviations[k];
  }
  for (const auto& [customer, deviation] : by_customer) variance += deviation * deviation;
  return std::sqrt(variance);
}

Contrast Experiment::Compare(int arm, const RowList& places) const {
  const auto count = static_cast<double>(places.size());
  Contrast contrast;
  std::array<std::vector<double>, 2> deviations;
  std::array<double, 2> rates{};
  double squares = 0;
  double squared_weights = 0;
  for (size_t side = 0; side < 2; ++side) {
    const int own = side == 0 ? 0 : arm;
    const auto weight = [&](size_t i) { return arms[i] == own ? 1 / shares_[own][i] : 0; };
    double predicted = 0;
    double weights = 0;
    double missed = 0;
    for (const size_t i : places) {
      predicted += risks_[own][i] / count;
      weights += weight(i);
      missed += weight(i) * (left[i] - risks_[own][i]);
      contrast.rows.at(side) += arms[i] == own ? 1 : 0;
    }
    if (contrast.rows.at(side) < 2)
      return {.error = INFINITY, .pooled_error = INFINITY, .rows = contrast.rows};
    missed /= weights;
    rates.at(side) = predicted + missed;
    const double few = std::sqrt(1 + 1 / static_cast<double>(contrast.rows.at(side) - 1));
    for (const size_t i : places) {
      const double residual = left[i] - risks_[own][i] - missed;
      deviations.at(side).push_back((risks_[own][i] - predicted) / count +
                                    few * weight(i) / weights * residual);
      squares += arms[i] == own ? residual * residual : 0;
      squared_weights += std::pow(weight(i) / weights, 2);
    }
  }
  const auto error_of = [&](double untreated_scale, double arm_scale) {
    std::vector<double> both;
    for (size_t k = 0; k < places.size(); ++k)
      both.push_back(untreated_scale * deviations[0][k] - arm_scale * deviations[1][k]);
    return ErrorOfSum(places, both);
  };
  contrast.effect = rates[0] - rates[1];
  contrast.untreated_rate = rates[0];
  contrast.arm_rate = rates[1];
  contrast.error = error_of(1, 1);
  contrast.log_ratio_error = error_of(1 / rates[0], 1 / rates[1]);
  contrast.pooled_error = std::sqrt(
      squares / static_cast<double>(contrast.rows[0] + contrast.rows[1]) * squared_weights);
  return contrast;
}

// What each would have done untreated, with the untreated weighted to be like them, less what they
// did.
Estimate Experiment::Total(int arm, const std::vector<double>& values) const {
  const RowList& places = Comparable(arm);
  std::vector<double> terms;
  double total = 0;
  double offered = 0;
  for (const size_t i : places) {
    const double missed = values[i] * (left[i] - risks_[0][i]);
    total += terms.emplace_back(arms[i] == arm ? -missed
                                : arms[i] == 0 ? missed * shares_[arm][i] / shares_[0][i]
                                               : 0);
    offered += arms[i] == arm ? 1 : 0;
  }
  for (size_t k = 0; k < places.size(); ++k)
    terms[k] -= arms[places[k]] == arm ? total / offered : 0;
  return WithError(total, ErrorOfSum(places, terms));
}

double Experiment::Score(int arm, size_t place, bool among_all) const {
  const int8_t own = arms[place];
  const double predicted = risks_[0][place] - risks_[arm][place];
  if (own != 0 && own != arm) return predicted;
  const double among = among_all ? 1 : shares_[0][place] + shares_[arm][place];
  return predicted +
         (own == 0 ? 1 : -1) * (left[place] - risks_[own][place]) * among / shares_[own][place];
}

}  // namespace churnlab

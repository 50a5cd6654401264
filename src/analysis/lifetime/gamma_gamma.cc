#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <map>

#include "analysis/lifetime/buyers.h"
#include "data/events/quasi_newton.h"
#include "math/metrics/association.h"

namespace churnlab {
namespace {

struct Spending {
  int days;
  // In units of the mean over customers.
  double mean;
};

// The logs are those of p, q - 1 and v, so that the mean spend is always finite.
GammaGamma SpendModelAt(const std::vector<double>& logs) {
  return {std::exp(logs[0]), 1 + std::exp(logs[1]), std::exp(logs[2])};
}

// Minus the log posterior, for each customer. A weak prior keeps it finite where all spend alike.
Slope SpendLoss(const std::vector<Spending>& customers, const std::map<int, double>& by_days,
                const std::vector<double>& logs) {
  using boost::math::digamma;
  constexpr double kPriorPrecision = 0.05;
  constexpr std::array<double, 3> kPrior = {1.5, 1, -0.5};
  const auto [p, q, v, usual] = SpendModelAt(logs);
  double total = 0;
  std::array<double, 3> by{};
  for (const auto& [x, count] : by_days) {
    const double all = p * x + q;
    total +=
        count * (boost::math::lgamma(all) - boost::math::lgamma(p * x) - boost::math::lgamma(q));
    by[0] += count * x * (digamma(all) - digamma(p * x));
    by[1] += count * (digamma(all) - digamma(q));
  }
  for (const auto [x, mean] : customers) {
    const double spent = x * mean;
    const double own = -std::log1p(v / spent);
    const double rest = -std::log1p(spent / v);
    total += p * x * own + q * rest;
    by[0] += x * own;
    by[1] += rest;
    by[2] += q / v - (p * x + q) / (spent + v);
  }
  const auto count = static_cast<double>(customers.size());
  Slope loss{-total / count, logs};
  for (size_t i = 0; i < logs.size(); ++i) {
    const double away = logs[i] - kPrior.at(i);
    loss.value += kPriorPrecision * away * away / 2 / count;
    loss.gradient[i] = (kPriorPrecision * away - by.at(i) * std::exp(logs[i])) / count;
  }
  return loss;
}

}  // namespace

std::optional<GammaGamma> FitGammaGamma(const std::vector<Buyer>& buyers) {
  constexpr size_t kEnoughRepeaters = 30;
  constexpr double kLeastAmount = 1e-9;
  std::vector<Spending> customers;
  for (const Buyer& buyer : buyers) {
    if (buyer.mean_spend > kLeastAmount) customers.push_back({buyer.spend_days, buyer.mean_spend});
  }
  // Among few repeat buyers, the others' first purchases are the better guide.
  const bool are_few = customers.size() < kEnoughRepeaters;
  for (const Buyer& buyer : buyers) {
    if (are_few && buyer.spend_days == 0 && buyer.first_spend > kLeastAmount)
      customers.push_back({1, buyer.first_spend});
  }
  if (customers.empty()) return std::nullopt;
  double mean = 0;
  std::map<int, double> by_days;
  for (const Spending& one : customers) {
    mean += one.mean / static_cast<double>(customers.size());
    ++by_days[one.days];
  }
  for (Spending& one : customers) one.mean /= mean;
  // Beyond this, q - 1 is lost in rounding.
  constexpr double kLargestLog = 15;
  GammaGamma model = SpendModelAt(Minimise(
      [&](const std::vector<double>& logs) {
        const bool inside =
            std::ranges::all_of(logs, [](double one) { return std::abs(one) < kLargestLog; });
        return inside ? SpendLoss(customers, by_days, logs) : Slope{INFINITY, logs};
      },
      {1.5, 1, -0.5}));
  model.v *= mean;
  model.usual = std::min(model.p * model.v / (model.q - 1), 1.25 * mean);
  return model;
}

double SpendCorrelation(const std::vector<Buyer>& buyers) {
  std::vector<double> spends;
  std::vector<double> frequencies;
  for (const Buyer& buyer : buyers) {
    if (buyer.spend_days == 0) continue;
    // To the cent, so that rounding does not rank equal amounts.
    spends.push_back(std::round(100 * buyer.mean_spend));
    frequencies.push_back(buyer.record.repeats);
  }
  return Spearman(spends, frequencies);
}

}  // namespace churnlab

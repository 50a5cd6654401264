#include "models/synth/gan/mixture.h"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>
#include <numeric>

namespace churnlab {
namespace {

using boost::math::digamma;

constexpr size_t kModes = 10;
constexpr double kWeightPrior = 0.001;

// The values that a mode answers for.
struct Share {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void Add(double value, double weight) {
    count += weight;
    sum += weight * value;
    squares += weight * value * value;
  }
  // Under a prior worth one row, of mean 0 and variance 1.
  [[nodiscard]] double Mean() const { return sum / (count + 1); }
  [[nodiscard]] double Variance() const { return (1 + squares - sum * Mean()) / (count + 1); }
};

using Shares = std::array<Share, kModes>;

// Lloyd's k-means, from evenly spaced quantiles.
Shares Cluster(const std::vector<double>& values) {
  std::array<double, kModes> centres{};
  for (size_t k = 0; k < kModes; ++k)
    centres.at(k) = values[(2 * k + 1) * values.size() / (2 * kModes)];
  Shares shares;
  for (int round = 0; round < 50; ++round) {
    shares = {};
    size_t k = 0;
    for (const double value : values) {
      while (k + 1 < kModes && value > std::midpoint(centres.at(k), centres.at(k + 1))) ++k;
      shares.at(k).Add(value, 1);
    }
    for (k = 0; k < kModes; ++k) {
      if (shares.at(k).count > 0) centres.at(k) = shares.at(k).sum / shares.at(k).count;
    }
    std::ranges::sort(centres);
  }
  return shares;
}

// One round of variational EM: Bishop (2006), section 10.2.1.
Shares Improve(const Shares& shares, const std::vector<double>& values) {
  std::array<double, kModes> constants{}, means{}, precisions{};
  double later = static_cast<double>(values.size());
  double log_stick = 0;
  for (size_t k = 0; k < kModes; ++k) {
    const double own = shares.at(k).count + 1;
    later = std::max(later - shares.at(k).count, 0.0);
    const double whole = digamma(own + later + kWeightPrior);
    means.at(k) = shares.at(k).Mean();
    precisions.at(k) = 1 / shares.at(k).Variance();
    constants.at(k) = log_stick + digamma(own) - whole +
                      (digamma(own / 2) + std::log(precisions.at(k) / own) - 1 / own) / 2;
    log_stick += digamma(later + kWeightPrior) - whole;
  }
  Shares next;
  std::array<double, kModes> odds{};
  for (const double value : values) {
    for (size_t k = 0; k < kModes; ++k)
      odds.at(k) = constants.at(k) - precisions.at(k) * std::pow(value - means.at(k), 2) / 2;
    const double largest = *std::ranges::max_element(odds);
    for (double& one : odds) one = std::exp(one - largest);
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (size_t k = 0; k < kModes; ++k) next.at(k).Add(value, odds.at(k) / total);
  }
  return next;
}

std::vector<Mode> ThoseEverLikeliest(const std::vector<Mode>& modes,
                                     const std::vector<double>& values) {
  std::vector<bool> wins(modes.size());
  for (const double value : values) {
    const auto density = [&](const Mode& mode) { return mode.LogDensity(value); };
    wins[std::ranges::max_element(modes, {}, density) - modes.begin()] = true;
  }
  std::vector<Mode> kept;
  for (size_t k = 0; k < modes.size(); ++k) {
    if (wins[k]) kept.push_back(modes[k]);
  }
  return kept;
}

}  // namespace

double Mode::LogDensity(double value) const {
  return std::log(weight / deviation) - std::pow((value - mean) / deviation, 2) / 2;
}

std::vector<Mode> FitMixture(std::span<const double> sorted) {
  constexpr size_t kMostValues = 10'000;
  constexpr double kLeastWeight = 0.005;
  std::vector<double> values(std::min(sorted.size(), kMostValues));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = sorted[(2 * i + 1) * sorted.size() / (2 * values.size())];
  const auto count = static_cast<double>(values.size());
  const double centre = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (double& value : values) value -= centre;
  const double scale = std::max(
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count),
      1e-12);
  for (double& value : values) value /= scale;

  Shares shares = Cluster(values);
  for (int round = 0; round < 100; ++round) shares = Improve(shares, values);
  std::vector<Mode> modes;
  for (const Share& share : shares) {
    if (share.count < kLeastWeight * count) continue;
    modes.push_back({share.count / count, share.Mean(), std::sqrt(share.Variance())});
  }
  modes = ThoseEverLikeliest(modes, values);
  for (Mode& mode : modes) mode = {mode.weight, centre + scale * mode.mean, scale * mode.deviation};
  return modes;
}

}  // namespace churnlab

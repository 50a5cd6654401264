#include "math/metrics/association.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

// A sum of squares about the mean that is this small, beside the plain sum, is rounding.
constexpr double kRounding = 1e-12;

double Entropy(std::span<const double> shares) {
  double entropy = 0;
  for (const double share : shares) entropy -= share > 0 ? share * std::log(share) : 0;
  return entropy;
}

}  // namespace

double KolmogorovSmirnov(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || b.empty()) return a.empty() == b.empty() ? 0 : 1;
  double largest = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const double value = std::min(a[i], b[j]);
    while (i < a.size() && a[i] == value) ++i;
    while (j < b.size() && b[j] == value) ++j;
    largest = std::max(largest, std::abs(static_cast<double>(i) / static_cast<double>(a.size()) -
                                         static_cast<double>(j) / static_cast<double>(b.size())));
  }
  return largest;
}

double TotalVariation(std::span<const double> shares, std::span<const double> other_shares) {
  double sum = 0;
  for (size_t i = 0; i < shares.size(); ++i) sum += std::abs(shares[i] - other_shares[i]);
  return sum / 2;
}

double Pearson(std::span<const double> a, std::span<const double> b) {
  double count = 0, sum_a = 0, sum_b = 0, squares_a = 0, squares_b = 0, products = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) continue;
    ++count;
    sum_a += a[i];
    sum_b += b[i];
    squares_a += a[i] * a[i];
    squares_b += b[i] * b[i];
    products += a[i] * b[i];
  }
  const double spread_a = squares_a - sum_a * sum_a / count;
  const double spread_b = squares_b - sum_b * sum_b / count;
  if (!(spread_a > kRounding * squares_a && spread_b > kRounding * squares_b)) return 0;
  return (products - sum_a * sum_b / count) / std::sqrt(spread_a) / std::sqrt(spread_b);
}

std::vector<double> MidRanks(std::span<const double> values) {
  std::vector<double> ranks(values.begin(), values.end());
  std::vector<double> sorted = ranks;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  for (double& rank : ranks) {
    if (std::isnan(rank)) continue;
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), rank);
    rank = static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) /
           static_cast<double>(2 * sorted.size());
  }
  return ranks;
}

double Spearman(std::span<const double> a, std::span<const double> b) {
  return Pearson(MidRanks(a), MidRanks(b));
}

double CorrelationRatio(std::span<const uint8_t> levels, std::span<const double> values) {
  std::array<double, 256> counts{}, sums{};
  double squares = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    ++counts[levels[i]];
    sums[levels[i]] += values[i];
    squares += values[i] * values[i];
  }
  double count = 0, sum = 0, between = 0;
  for (size_t level = 0; level < counts.size(); ++level) {
    if (counts[level] == 0) continue;
    count += counts[level];
    sum += sums[level];
    between += sums[level] * sums[level] / counts[level];
  }
  const double spread = squares - sum * sum / count;
  if (!(spread > kRounding * squares)) return 0;
  return std::sqrt(std::clamp((between - sum * sum / count) / spread, 0.0, 1.0));
}

std::vector<double> JointShares(std::span<const uint8_t> a, size_t a_levels,
                                std::span<const uint8_t> b, size_t b_levels) {
  std::vector<double> joint(a_levels * b_levels);
  const double share = 1 / static_cast<double>(a.size());
  for (size_t i = 0; i < a.size(); ++i) joint[a[i] * b_levels + b[i]] += share;
  return joint;
}

std::array<double, 2> TheilsU(std::span<const double> joint, size_t b_levels) {
  std::vector<double> a(joint.size() / b_levels), b(b_levels);
  for (size_t i = 0; i < joint.size(); ++i) {
    a[i / b_levels] += joint[i];
    b[i % b_levels] += joint[i];
  }
  const double shared = Entropy(a) + Entropy(b) - Entropy(joint);
  const auto share_of = [&](double entropy) { return entropy > 1e-9 ? shared / entropy : 0; };
  return {share_of(Entropy(a)), share_of(Entropy(b))};
}

}  // namespace churnlab

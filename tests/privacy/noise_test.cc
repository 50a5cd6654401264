#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

#include "math/noise/accounting.h"
#include "privacy/seeded_bits.h"
#include "support/support.h"

namespace churnlab {
namespace {

// Pearson's p-value. Neighbouring cells are pooled until they expect 20.
double GoodnessOfFit(const std::vector<double>& seen, const std::vector<double>& weights) {
  const double scale =
      std::reduce(seen.begin(), seen.end()) / std::reduce(weights.begin(), weights.end());
  std::vector<std::pair<double, double>> pools(1);
  for (size_t i = 0; i < seen.size(); ++i) {
    if (pools.back().second >= 20 &&
        scale * std::reduce(&weights[i], weights.data() + weights.size()) >= 20)
      pools.emplace_back();
    pools.back().first += seen[i];
    pools.back().second += scale * weights[i];
  }
  double chi_square = 0;
  for (const auto& [count, expected] : pools)
    chi_square += std::pow(count - expected, 2) / expected;
  return boost::math::gamma_q(static_cast<double>(pools.size() - 1) / 2, chi_square / 2);
}

// From -reach to reach.
std::vector<double> BellWeights(int reach, double variance) {
  std::vector<double> weights;
  for (int x = -reach; x <= reach; ++x) weights.push_back(std::exp(-x * x / (2 * variance)));
  return weights;
}

TEST(ExactNoise, FitsTheDiscreteGaussianAndNotAWiderOne) {
  constexpr int kReach = 400;
  for (const int variance : {1, 7, 2500}) {
    ExactNoise noise(SeededBits(variance));
    std::vector<double> seen(2 * kReach + 1);
    for (int i = 0; i < 50'000; ++i) ++seen.at(noise.Gaussian(variance) + kReach);
    EXPECT_GT(GoodnessOfFit(seen, BellWeights(kReach, variance)), 0.001) << variance;
    EXPECT_LT(GoodnessOfFit(seen, BellWeights(kReach, 1.08 * variance)), 0.001) << variance;
  }
}

TEST(ExactNoise, TheLargestVarianceDoesNotOverflow) {
  ExactNoise noise(SeededBits(1));
  double squares = 0;
  double odd = 0;
  for (int i = 0; i < 4000; ++i) {
    const int64_t drawn = noise.Gaussian(uint64_t{1} << 62);
    squares += std::pow(drawn, 2);
    odd += drawn % 2 != 0 ? 1 : 0;
  }
  EXPECT_NEAR(squares / 4000 / 0x1p62, 1, 0.08);
  EXPECT_NEAR(odd, 2000, 120);
}

TEST(ExactNoise, ChoosesInProportionToTheExponentialOfTheScore) {
  const std::vector<int64_t> scores = {-40, 0, 25, 100, 100, 180, -1'000'000'000};
  std::vector<double> seen(scores.size());
  std::vector<double> weights(scores.size());
  for (size_t i = 0; i < scores.size(); ++i)
    weights[i] = std::exp(0.013 * static_cast<double>(scores[i]));
  ExactNoise noise(SeededBits(2));
  for (int i = 0; i < 30'000; ++i) ++seen[noise.Choose(scores, 0.013)];
  EXPECT_GT(GoodnessOfFit(seen, weights), 0.001);
  EXPECT_EQ(seen.back(), 0);
}

// The figures are those of OpenDP's tests of make_zCDP_to_approxDP and cdp_delta.
TEST(Accounting, AgreesWithOpenDp) {
  EXPECT_NEAR(DeltaOf(1.0 / 32, 0.6880024554878085), 1e-3, 1e-12);
  EXPECT_NEAR(DeltaOf(1.0 / 32, 0), 0.1508457845622862, 1e-12);
  EXPECT_NEAR(DeltaOf(0.05, 0.25), 8.17727531036956e-2, 1e-12);
  EXPECT_NEAR(RhoFor(0.6880024554878085, 1e-3), 1.0 / 32, 1e-9);
}

TEST(Accounting, RoundsAgainstTheUser) {
  for (const double epsilon : {0.01, 0.1, 1.0, 10.0, 100.0}) {
    for (const double delta : {1e-30, 1e-9, 1e-3}) {
      EXPECT_LT(DeltaOf(RhoFor(epsilon, delta), epsilon), delta);
      EXPECT_GT(DeltaOf(1.0001 * RhoFor(epsilon, delta), epsilon), delta);
    }
  }
  for (const double variance : {1.0, 2.0, 30.0, 2500.0}) {
    constexpr int kReach = 1000;
    const std::vector<double> weights = BellWeights(kReach, variance);
    const auto chance_of_reaching = [&](double value) {
      return std::reduce(weights.begin() + kReach + std::lround(value), weights.end()) /
             std::reduce(weights.begin(), weights.end());
    };
    EXPECT_LE(chance_of_reaching(NoiseCeiling(variance, 1e-11)), 1e-11);
    EXPECT_GT(chance_of_reaching(NoiseCeiling(variance, 1e-11) - 3), 1e-11);
  }
}

}  // namespace
}  // namespace churnlab

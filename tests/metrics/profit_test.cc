#include "math/metrics/profit.h"

#include <numeric>

#include "data/table/columns.h"
#include "math/metrics/metrics.h"
#include "math/metrics/shift.h"
#include "support/support.h"

namespace churnlab {
namespace {

using testing::DoubleNear;

// Worth 100 each, a cost of 10, and half are saved: a leaver gives 40 and a stayer -10.
TEST(Profit, MatchesACaseWorkedByHand) {
  const std::vector<double> expected = {-5, 35, 5, 20, -2.5};
  const std::vector<double> realised = {-10, 40, -10, -10, 40};
  const Profit profit = MeasureProfit(expected, realised, AllRows(5), Context());
  EXPECT_EQ(profit.contacts, 3);
  EXPECT_EQ(profit.earned.value, 20);
  std::vector<double> fifths;
  for (size_t k = 0; k <= 100; k += 20) fifths.push_back(profit.curve.at(k).value);
  EXPECT_THAT(fifths, ElementsAre(0, 40, 30, 20, 60, 50));
  EXPECT_EQ(profit.best_share.value, 0.8);
  EXPECT_EQ(profit.best_earned.value, 60);
}

TEST(Profit, ItsIntervalFollowsCustomersAndNoCutPartsATie) {
  std::vector<double> realised(2000, -10);
  std::fill_n(realised.begin(), 500, 40);
  const std::vector<double> expected(2000, 1);
  RowList fours = AllRows(2000);
  for (size_t& row : fours) row -= row % 4;
  const Profit profit = MeasureProfit(expected, realised, AllRows(2000), Context());
  const Estimate grouped = MeasureProfit(expected, realised, fours, Context()).earned;
  const double width = 2 * 1.96 * std::sqrt(500 * 1600 + 1500 * 100);
  EXPECT_NEAR(profit.earned.high - profit.earned.low, width, 0.1 * width);
  EXPECT_NEAR(grouped.high - grouped.low, 2 * width, 0.2 * width);
  EXPECT_EQ(profit.best_share.value, 1);
  EXPECT_NEAR(profit.curve.at(25).value, 1250, 1500);
}

// A perfect model at no cost contacts the leavers alone, and saves 30% of them on average.
TEST(Empc, MatchesCasesWorkedByHand) {
  const std::vector<double> risks = {0.9, 0.3, 0.2, 0.1};
  const std::vector<int8_t> labels = {1, 0, 0, 0};
  const Empc free = ExpectedMaximumProfit(risks, labels, {.value = 200});
  EXPECT_NEAR(free.per_customer, 200 * 0.3 / 4, 1e-12);
  EXPECT_NEAR(free.contacted_share, 0.25, 1e-12);
  // It pays above a rate of 1/2. P(Beta(6, 14) > 1/2) is P(Binomial(19, 1/2) < 6), and likewise for
  // Beta(7, 14).
  const Empc dear = ExpectedMaximumProfit(risks, labels, {.value = 200, .cost = 100});
  EXPECT_NEAR(dear.per_customer, (200 * 0.3 * 60460 / 0x1p20 - 100 * 16664 / 0x1p19) / 4, 1e-12);
  EXPECT_EQ(ExpectedMaximumProfit(risks, labels, {.value = 200, .cost = 200}).per_customer, 0);
}

TEST(Empc, EqualsTheMeanOfTheBestProfitAtEachSaveRate) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    std::vector<double> risks;
    std::vector<int8_t> labels;
    for (size_t row = 0; row < 80; ++row) {
      Dice dice(row, seed);
      risks.push_back(dice.Below(20) / 20.0);
      labels.push_back(dice.Uniform() < risks.back() / 2 ? 1 : 0);
    }
    const std::vector<Tie> ties = RankedTies(risks, labels);
    double mean = 0;
    for (int step = 0; step < 2000; ++step) {
      const double rate = (step + 0.5) / 2000;
      double total = 0;
      double best = 0;
      for (const Tie& tie : ties)
        best = std::max(best, total += tie.positives * (rate * 190 - 1) - tie.negatives * 11);
      mean += best / 80 * std::pow(rate, 5) * std::pow(1 - rate, 13) / std::beta(6, 14) / 2000;
    }
    EXPECT_NEAR(ExpectedMaximumProfit(risks, labels, {200, 10, 1}).per_customer, mean, 1e-4);
  }
}

TEST(Deciles, ShareATieInProportion) {
  const Metrics metrics = Measure(std::vector{0.8, 0.8, 0.1, 0.1, 0.1},
                                  std::vector<int8_t>{1, 0, 1, 0, 0}, AllRows(5), Context());
  EXPECT_NEAR(metrics.deciles.at(3).churn_rate, 0.5, 1e-12);
  EXPECT_NEAR(metrics.deciles.at(4).churn_rate, 1.0 / 3, 1e-12);
  EXPECT_NEAR(metrics.deciles.at(4).mean_risk, 0.1, 1e-12);
  EXPECT_NEAR(metrics.mean_risk, 0.38, 1e-12);
}

TEST(Shift, MatchesACaseWorkedByHand) {
  const Shift shift = MeasureShift(std::array{50.0, 50.0, 0.0}, std::array{80.0, 20.0, 0.0});
  EXPECT_NEAR(shift.psi, 0.3 * std::log(4), 1e-12);
  // G is 20.27, on one degree of freedom.
  EXPECT_THAT(shift.p_value, DoubleNear(6.7e-6, 2e-7));
  EXPECT_EQ(MeasureShift(std::array{10.0, 30.0}, std::array{1.0, 3.0}).psi, 0);
}

}  // namespace
}  // namespace churnlab

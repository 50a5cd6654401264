#include "math/metrics/metrics.h"

#include "data/dataset/splits.h"
#include "math/metrics/calibration.h"
#include "support/support.h"

namespace churnlab {
namespace {

struct Scored {
  std::vector<double> logits;
  std::vector<double> risks;
  Labels labels;
};

// Labels drawn at the risk that the logits state.
Scored Simulate(size_t rows, uint64_t seed) {
  Scored scored;
  for (size_t row = 0; row < rows; ++row) {
    Dice dice(row, seed);
    scored.logits.push_back(1.5 * dice.Normal() - 1);
    scored.risks.push_back(Sigmoid(scored.logits.back()));
    scored.labels.push_back(dice.Uniform() < scored.risks.back() ? 1 : 0);
  }
  return scored;
}

TEST(Metrics, MatchAHandWorkedCaseWithATie) {
  const Metrics metrics =
      Measure(std::vector{0.9, 0.6, 0.6, 0.2, 0.1}, Labels{1, 1, 0, 1, 0}, AllRows(5), Context());
  EXPECT_DOUBLE_EQ(metrics.auc.value, (2 + 1.5 + 1) / 6);
  EXPECT_DOUBLE_EQ(metrics.pr_auc.value, (1 + 2.0 / 3 + 3.0 / 4) / 3);
  EXPECT_DOUBLE_EQ(metrics.log_loss.value, -std::log(0.9 * 0.6 * 0.4 * 0.2 * 0.9) / 5);
  EXPECT_DOUBLE_EQ(metrics.accuracy.value, 3.0 / 5);
  EXPECT_DOUBLE_EQ(metrics.f1.value, 2.0 / 3);
  EXPECT_DOUBLE_EQ(metrics.brier.value, (0.01 + 0.16 + 0.36 + 0.64 + 0.01) / 5);
  EXPECT_DOUBLE_EQ(metrics.top_decile_lift.value, 1 / 0.6);
  EXPECT_DOUBLE_EQ(metrics.gains[40], 1.5 / 3);
  EXPECT_DOUBLE_EQ(metrics.auc.baseline, 0.5);
  EXPECT_DOUBLE_EQ(metrics.brier.baseline, 0.6 * 0.4);
}

TEST(Metrics, IntervalsCoverTheTruthAboutAsOftenAsTheyClaim) {
  const Scored population = Simulate(100'000, 999);
  const double truth = Auc(population.risks, population.labels);
  int covered = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Scored sample = Simulate(300, seed);
    const Estimate auc = Measure(sample.risks, sample.labels, AllRows(300), Context(seed)).auc;
    covered += auc.low <= truth && truth <= auc.high;
    EXPECT_LT(auc.high - auc.low, 0.15);
  }
  EXPECT_GE(covered, 88);
}

TEST(Metrics, CopiesOfACustomerDoNotNarrowTheInterval) {
  const Scored once = Simulate(200, 1);
  Groups groups;
  for (size_t row = 0; row < 1000; ++row) groups.push_back(row % 200);
  const Estimate plain = Measure(once.risks, once.labels, AllRows(200), Context()).auc;
  const Estimate copied =
      Measure(Take(once.risks, groups), Take(once.labels, groups), groups, Context()).auc;
  EXPECT_NEAR(copied.low, plain.low, 1e-12);
  EXPECT_NEAR(copied.high, plain.high, 1e-12);
}

TEST(Calibration, UndoesOverconfidenceAndNeverReversesTheRanking) {
  Scored scored = Simulate(20'000, 2);
  for (double& logit : scored.logits) logit = 2 * logit + 3;
  const Calibration line = FitCalibration(scored.logits, scored.labels);
  EXPECT_NEAR(line.slope, 0.5, 0.03);
  EXPECT_NEAR(line.intercept, -1.5, 0.1);
  for (double& logit : scored.logits) logit = -logit;
  EXPECT_GT(FitCalibration(scored.logits, scored.labels).slope, 0);
}

TEST(Calibration, MatchingTheRateMovesOnlyTheIntercept) {
  // A quarter left, and all score alike, so the line must pass through the logit of a quarter.
  const std::vector<double> logits(40'000, 2);
  std::vector<int8_t> labels(logits.size());
  std::fill_n(labels.begin(), 10'000, 1);
  const Calibration line = MatchRate({.slope = 0.5, .intercept = 3}, logits, labels);
  EXPECT_EQ(line.slope, 0.5);
  EXPECT_NEAR(line.Probability(2), 0.25, 0.001);
}

}  // namespace
}  // namespace churnlab

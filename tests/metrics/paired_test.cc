#include "math/metrics/paired.h"

#include "data/table/columns.h"
#include "math/metrics/metrics.h"
#include "support/support.h"

namespace churnlab {
namespace {

TEST(PairedBootstrap, MeasuresWorkedByHand) {
  // The first split orders 3.5 of its 4 pairs, and the second none of its 1.
  const PairedBootstrap bootstrap({{{1, 1, 0, 0}, {0, 1, 2, 3}}, {{1, 0}, {4, 5}}}, Context());
  const ScoreDraws scores = bootstrap.Score({{std::log(3), 0, 0, -std::log(3)}, {-std::log(3), 0}});
  EXPECT_DOUBLE_EQ(scores.auc[0], 3.5 / 5);
  EXPECT_DOUBLE_EQ(scores.accuracy[0], 3.0 / 6);
  EXPECT_DOUBLE_EQ(scores.f1[0], 4.0 / 7);
  EXPECT_NEAR(scores.log_loss[0], -std::log(0.75 * 0.75 * 0.25 * 0.125) / 6, 1e-12);
}

TEST(PairedBootstrap, TestingTheSameCustomersAgainNarrowsNoInterval) {
  TestedRows rows{{}, AllRows(300)};
  std::vector<double> logits;
  for (size_t row = 0; row < 300; ++row) {
    rows.labels.push_back(row % 3 == 0 ? 1 : 0);
    logits.push_back(rows.labels.back() + Dice(row).Normal());
  }
  const Estimate once = Alone(PairedBootstrap({rows}, Context()).Score({logits}).auc);
  const Estimate twice =
      Alone(PairedBootstrap({rows, rows}, Context()).Score({logits, logits}).auc);
  EXPECT_DOUBLE_EQ(twice.low, once.low);
  EXPECT_DOUBLE_EQ(once.value, Auc(logits, rows.labels));
  EXPECT_NEAR(once.high - once.low, 3.92 * AucStandardError(once.value, 100, 200), 0.015);
}

TEST(PairedBootstrap, IntervalsTogetherSeldomFindAGainAmongManyEqualModels) {
  constexpr int kStudies = 40;
  int alone = 0;
  int together = 0;
  for (uint64_t study = 0; study < kStudies; ++study) {
    TestedRows rows{{}, AllRows(200)};
    for (size_t row = 0; row < 200; ++row) rows.labels.push_back(row % 2 == 0 ? 1 : 0);
    const PairedBootstrap bootstrap({rows}, Context(study, 1));
    std::vector<Draws> gains;
    for (uint64_t model = 0; model < 20; ++model) {
      std::vector<double> logits;
      for (size_t row = 0; row < 200; ++row)
        logits.push_back(Dice(row, 100 * study + model).Normal());
      gains.push_back(Difference(bootstrap.Score({logits}).auc, Draws(1001, 0.5)));
    }
    const auto misses = [](const Estimate& gain) { return gain.low > 0 || gain.high < 0; };
    const std::vector<Estimate> estimates = Together(gains);
    together += std::any_of(estimates.begin(), estimates.end(), misses) ? 1 : 0;
    alone += std::any_of(gains.begin(), gains.end(),
                         [&](const Draws& one) { return misses(Alone(one)); })
                 ? 1
                 : 0;
  }
  // Expected: 5% of the studies, and 1 - 0.95^20 = 64%.
  EXPECT_LE(together, 6);
  EXPECT_GE(alone, 18);
}

}  // namespace
}  // namespace churnlab

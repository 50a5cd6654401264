// Many seeded campaigns, to count how often an interval misses and how often a claim is false.

#include "experiment/prospects.h"

namespace churnlab {
namespace {

class CampaignSimulations : public CampaignTest {};

TEST_F(CampaignSimulations, IntervalsCoverTheTruthAsOftenAsTheySay) {
  constexpr int kRuns = 600;
  double mean_risk = 0;
  for (size_t row = 0; row < 50'000; ++row) mean_risk += Person(row, 0).risk() / 50'000;
  std::map<std::string, double> covered;
  for (int seed = 1; seed <= kRuns; ++seed) {
    const auto line = [](Person& one) { return one.Row(one.dice.Below(4) > 0, 0.08); };
    const ArmEffect arm =
        Measured(People(800, seed, line), {.treatment = {"offer"}}, {{"fee"}}).arms.at(0);
    covered["effect"] += Covers(arm.effect, 0.08) ? 1 : 0;
    covered["unadjusted"] += Covers(arm.unadjusted, 0.08) ? 1 : 0;
    covered["save rate"] += Covers(arm.save_rate.value(), 0.08 / mean_risk) ? 1 : 0;
    covered["profit"] += Covers(arm.profit.value(), 0.08 * 49.5 * arm.rows) ? 1 : 0;
  }
  for (const auto& [name, runs] : covered)
    EXPECT_THAT(runs / kRuns, AllOf(testing::Ge(0.93), testing::Le(0.97))) << name;
}

TEST_F(CampaignSimulations, WithNoEffectLittleIsClaimed) {
  constexpr int kRuns = 400;
  std::map<std::string, double> claimed;
  for (int seed = 1001; seed <= 1000 + kRuns; ++seed) {
    const Table table = ByLot(700, seed, 0);
    const CampaignEffects effects = Measured(table);
    claimed["effect"] += effects.arms.at(0).verdict != ArmEffect::Verdict::kCannotTell ? 1 : 0;
    claimed["segment"] += effects.segments.empty() ? 0 : 1;
    claimed["not random"] += effects.checks.randomised ? 0 : 1;
    const UpliftSummary uplift = Learnt(table).summary.uplift.value();
    claimed["uplift"] += uplift.Differs() ? 1 : 0;
    claimed["qini"] += uplift.qini.low > 0 ? 1 : 0;
  }
  for (const auto& [name, runs] : claimed) EXPECT_LE(runs / kRuns, 0.07) << name;
}

TEST_F(CampaignSimulations, WhereAgentsCalledTheRiskiestItSaysSoAndRecoversTheEffect) {
  constexpr int kRuns = 10;
  double mean = 0;
  int covered = 0;
  for (int seed = 1; seed <= kRuns; ++seed) {
    const CampaignEffects effects = Measured(People(3000, seed, [](Person& one) {
      return one.Row(one.dice.Uniform() < Sigmoid(9 * (one.risk() - 0.4)), 0.08);
    }));
    EXPECT_FALSE(effects.checks.randomised);
    EXPECT_LT(effects.arms.at(0).unadjusted.high, 0.02);
    mean += effects.arms[0].effect.value / kRuns;
    covered += Covers(effects.arms[0].effect, 0.08) ? 1 : 0;
  }
  EXPECT_NEAR(mean, 0.08, 0.015);
  EXPECT_GE(covered, 8);
}

}  // namespace
}  // namespace churnlab

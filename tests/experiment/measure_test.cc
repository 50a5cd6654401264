#include <nlohmann/json.hpp>

#include "experiment/prospects.h"
#include "math/metrics/proportions.h"
#include "report/experiment_findings.h"

namespace churnlab {
namespace {

using Told = ArmEffect::Verdict;

TEST(Proportions, TheDifferenceHasNewcombesPublishedIntervals) {
  const Estimate usual = RateDifference({56, 70}, {48, 80});
  EXPECT_NEAR(usual.low, 0.0524, 1e-4);
  EXPECT_NEAR(usual.high, 0.3339, 1e-4);
  EXPECT_NEAR(RateDifference({0, 10}, {0, 20}).high, 0.2775, 1e-4);
}

TEST(CampaignPlans, EqualGroupsAreThoseOfRsPowerPropTest) {
  EXPECT_EQ(PlanCampaign({.churn_rate = 0.4, .save_rate = 0.2, .power = 0.8}).controls,
            std::ceil(563.939));
  EXPECT_EQ(PlanCampaign({.churn_rate = 0.05, .save_rate = 0.1, .power = 0.8}).controls,
            std::ceil(28407.84));
  EXPECT_EQ(PlanCampaign({.churn_rate = 0.9, .save_rate = 0.3, .power = 0.9}).controls,
            std::ceil(49.71301));
  EXPECT_NEAR(PlanCampaign({0.4, 0.2, 300, 300}).power, 0.5325022, 1e-6);
}

TEST(CampaignPlans, ForSoManyContactsItGivesTheFewestControlsOrSaysThatNoneWill) {
  const CampaignPlan plan = PlanCampaign({0.4, 0.2, 5000});
  EXPECT_GE(plan.power, 0.8);
  EXPECT_LT(PlanCampaign({0.4, 0.2, 5000, plan.controls - 1}).power, 0.8);
  EXPECT_TRUE(Findings(PlanCampaign({0.4, 0.2, 50})).back().alert);
  EXPECT_THAT(Refusal([] { PlanCampaign({40, 0.2}); }), HasSubstr("--churn-rate is a share"));
}

class Measuring : public CampaignTest {};

TEST_F(Measuring, ItSaysWhichWayAnOfferWorkedAndWhatItEarned) {
  const CampaignEffects good =
      Measured(ByLot(3000, 1, 0.1), {.treatment = {"offer"}}, {{"200", 5}});
  const ArmEffect& arm = good.arms.at(0);
  EXPECT_EQ(arm.verdict, Told::kHelped);
  EXPECT_DOUBLE_EQ(arm.unadjusted.value, good.untreated.rate - arm.rate);
  EXPECT_LT(arm.effect.high - arm.effect.low, 0.97 * (arm.unadjusted.high - arm.unadjusted.low));
  EXPECT_NEAR(arm.profit.value().value, (200 * arm.effect.value - 5) * arm.rows, 1e-6);
  const Estimate by_fee = Measured(ByLot(3000, 1, 0.1), {.treatment = {"offer"}}, {{"fee", 0}})
                              .arms.at(0)
                              .profit.value();
  EXPECT_TRUE(Covers(by_fee, 0.1 * 49.5 * arm.rows));
  const CampaignEffects bad = Measured(ByLot(3000, 1, -0.1));
  EXPECT_THAT(DescribeArm(bad, bad.arms.at(0)),
              AllOf(HasSubstr("harmed"), HasSubstr("raised"), HasSubstr("drove away")));
  const CampaignEffects small = Measured(ByLot(200, 1, 0.02));
  EXPECT_THAT(DescribeArm(small, small.arms.at(0)),
              AllOf(HasSubstr("cannot tell yet; "), HasSubstr(" more would do")));
}

TEST_F(Measuring, AGoodOutcomeGivesTheSameEffect) {
  const Estimate churn = Measured(ByLot(2000, 2, 0.1)).arms.at(0).unadjusted;
  for (const std::string name : {"visit", "renewed"}) {
    const CampaignEffects effects =
        Measured(People(
                     2000, 2,
                     [](const Person& one) {
                       return fmt::format("{},{:d},{:d}", one.Columns(), !one.heads,
                                          !one.Leaves(one.heads ? 0.1 : 0));
                     },
                     ",is_control," + name),
                 {.target = name, .treatment = {"is_control"}});
    EXPECT_DOUBLE_EQ(effects.arms.at(0).unadjusted.low, churn.low);
    EXPECT_THAT(DescribeArm(effects, effects.arms.at(0)),
                AllOf(HasSubstr("helped"), HasSubstr("raised"), HasSubstr("won")));
  }
}

TEST_F(Measuring, WhatCameAfterTheOfferIsNotAdjustedFor) {
  const CampaignEffects effects = Measured(People(
      6000, 3,
      [](Person& one) {
        const bool left = one.Leaves(one.heads ? 0.15 : 0);
        const bool spoke = one.heads && one.dice.Below(2) == 0;
        const bool wrote = left && one.dice.Below(20) == 0;
        return fmt::format("{},{:d},{:d},{:.1f}", one.Row(one.heads, 0.15), spoke, wrote,
                           one.dice.Normal() + (left ? 0 : 2));
      },
      ",offer,churned,spoke,wrote,usage"));
  EXPECT_THAT(effects.checks.later_columns, ElementsAre("spoke", "wrote", "usage"));
  EXPECT_TRUE(effects.checks.randomised);
  EXPECT_TRUE(Covers(effects.arms.at(0).effect, 0.15));
}

TEST_F(Measuring, AFlagThatChoseWhomToCallIsNoResponse) {
  const CampaignEffects effects = Measured(People(
      2500, 4,
      [](Person& one) {
        const bool complained = one.dice.Below(6) == 0;
        const bool called = complained || one.dice.Below(4) == 0;
        return fmt::format("{},{:d},{:d},{:d}", one.Columns(), called,
                           one.Leaves((called ? 0.12 : 0) - (complained ? 0.5 : 0)), complained);
      },
      ",offer,churned,complained"));
  EXPECT_FALSE(effects.checks.randomised);
  // Three standard errors.
  EXPECT_NEAR(effects.arms.at(0).effect.value, 0.12, 0.065);
  EXPECT_LT(effects.arms[0].unadjusted.high, 0);
  EXPECT_GT(effects.arms[0].trimmed, 350);
}

TEST_F(Measuring, GroupsThatDoNotOverlapAreRefused) {
  EXPECT_THAT(
      Refusal([&] {
        Measured(People(600, 4, [](const Person& one) { return one.Row(one.calls > 4, 0.1); }));
      }),
      AllOf(HasSubstr("do not overlap"), HasSubstr("calls")));
}

TEST_F(Measuring, GroupsOfTheWrongSizeAreSaidToBe) {
  const Table table = People(4000, 5, [](Person& one) {
    return one.heads && one.dice.Below(5) == 0 ? "" : one.Row(one.heads, 0);
  });
  EXPECT_THAT(Findings(Measured(table)).front().text, HasSubstr("sizes"));
  EXPECT_GT(Measured(table, {.treatment = {"offer"}}, {.control = 5.0 / 9}).checks.sizes_p_value,
            0.01);
}

TEST_F(Measuring, DoubledRowsAndCountedRowsGiveTheIntervalOfTheCustomers) {
  const auto width = [](const CampaignEffects& effects) {
    return effects.arms.at(0).unadjusted.high - effects.arms.at(0).unadjusted.low;
  };
  const CampaignEffects once = Measured(ByLot(1000, 6, 0.1));
  const CampaignEffects twice = Measured(People(1000, 6, [](const Person& one) {
    return one.Row(one.heads, 0.1) + '\n' + one.Row(one.heads, 0.1);
  }));
  EXPECT_EQ(twice.arms.at(0).rows, once.arms.at(0).rows);
  EXPECT_NEAR(width(twice) / width(once), 1, 0.03);
  const CampaignEffects counted =
      Measured(ReadText("offer,churned,n\nnone,1,56\nnone,0,14\ncall,1,48\ncall,0,32\n"),
               {.weight = "n", .treatment = {"offer"}});
  EXPECT_NEAR(width(counted), 0.3339 - 0.0524, 1e-3);
}

TEST_F(Measuring, ASegmentThatDiffersIsFound) {
  const CampaignEffects effects = Measured(People(
      4000, 7, [](const Person& one) { return one.Row(one.heads, one.plan == 2 ? -0.1 : 0.1); }));
  EXPECT_EQ(effects.segments.at(0).level, "max");
  EXPECT_TRUE(Covers(effects.segments[0].effect, -0.1));
}

TEST_F(Measuring, ListedCustomersWithNoOutcomeAreCountedByArm) {
  const Table list = People(
      1500, 8,
      [](const Person& one) {
        return fmt::format("{},{:d},{:d}", one.Columns(), one.heads, !one.heads);
      },
      ",contact,control");
  const auto outcome = [](const Person& one) {
    return fmt::format("{},{:d}", one.Columns(), one.Leaves(one.heads ? 0.14 : 0));
  };
  const ArmEffect whole =
      Measured(People(1500, 8, outcome, ",churned"), {.treatment = {.list = list}}).arms.at(0);
  EXPECT_EQ(whole.verdict, Told::kHelped);

  const Table lacking = People(
      1500, 8,
      [&](const Person& one) {
        return outcome(one).back() == '1' && one.age > 25 ? "" : outcome(one);
      },
      ",churned");
  const CampaignEffects doubted = Measured(lacking, {.treatment = {.list = list}});
  EXPECT_EQ(doubted.arms.at(0).rows + doubted.arms[0].missing, whole.rows);
  EXPECT_GT(doubted.untreated.missing, doubted.arms[0].missing);
  EXPECT_TRUE(doubted.arms[0].missing_unevenly);
  EXPECT_THAT(Refusal([&] { Learnt(lacking, {.treatment = {.list = list}}); }),
              HasSubstr("missing more often"));
  EXPECT_DOUBLE_EQ(doubted.arms[0].if_missing_left.value().value, whole.unadjusted.value);

  const Table stayers = People(
      1500, 8, [&](const Person& one) { return outcome(one).back() == '1' ? "" : one.Columns(); },
      "");
  EXPECT_THAT(Refusal([&] { Measured(stayers, {.treatment = {.list = list}}); }),
              HasSubstr("--absent left"));
  EXPECT_DOUBLE_EQ(
      Measured(stayers, {.treatment = {.list = list, .absent = "left"}}).arms.at(0).effect.low,
      whole.effect.low);
}

TEST_F(Measuring, AMeasuredSaveRateReplacesTheAssumedOne) {
  Table table = ByLot(1500, 9, 0.14);
  std::ranges::replace(table.columns[5].spec.levels, "call", "<b>call</b>");
  WriteTable(table, scratch_.Path("t.csv"));
  const std::string score = "churnlab score m t.csv -o s.csv --value fee --control 0.05 --top 200";
  const ShellResult assumed =
      RunShell(scratch_,
               "churnlab campaign measure t.csv --treatment offer -o . --quiet && "
               "churnlab train t.csv --drop offer --classifier logistic -o m --quiet && " +
                   score);
  EXPECT_THAT(assumed.out, AllOf(HasSubstr("(assumed)"), Not(HasSubstr("measured"))));
  EXPECT_THAT(assumed.err, HasSubstr("too small to show anything"));
  EXPECT_THAT(scratch_.Read("campaign.html"),
              AllOf(HasSubstr("&#60;b&#62;call"), Not(HasSubstr("<b>call"))));
  const auto measured =
      nlohmann::json::parse(RunShell(scratch_, score + " --save-rate campaign.json --json").out);
  EXPECT_EQ(measured["campaign"]["terms"]["save_rate"],
            nlohmann::json::parse(scratch_.Read("campaign.json"))["arms"][0]["save_rate"]["value"]);
  EXPECT_THAT(measured["findings"].dump(),
              AllOf(HasSubstr("(measured)"), Not(HasSubstr("assumed"))));
}

}  // namespace
}  // namespace churnlab

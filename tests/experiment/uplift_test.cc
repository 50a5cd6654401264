#include "data/table/collector.h"
#include "experiment/prospects.h"

namespace churnlab {
namespace {

class Uplift : public CampaignTest {
 protected:
  struct Listed {
    Table scores, calls;
    CampaignSummary summary;
  };

  Listed List(const ChurnModel& model, size_t count, uint64_t seed,
              const CampaignOptions& options = {}) {
    TableCollector scores, calls;
    const ScoringSummary summary =
        ChurnModel::Deserialize(model.Serialize())
            .Score(*OpenTable(People(count, seed, &Person::Columns, ""), context_), options, scores,
                   context_, &calls);
    return {scores.table, calls.table, summary.campaign};
  }
};

TEST_F(Uplift, ThoseWhomAContactDrivesAwayAreLeftOffTheList) {
  const Training trained = Learnt(People(
      6000, 1, [](const Person& one) { return one.Row(one.heads, one.age >= 63 ? -0.12 : 0.12); }));
  const UpliftSummary summary = trained.summary.uplift.value();
  EXPECT_GT(summary.qini.low, summary.riskiest_qini.value);
  EXPECT_TRUE(Covers(summary.uplift_top_30, 0.12));
  const auto [scores, calls, campaign] = List(trained.model, 1000, 2, {{"fee", 1}});
  size_t others = 0;
  for (size_t row = 0; row < scores.rows(); ++row) {
    const Person one(row, 2);
    EXPECT_NEAR(scores.Get("expected_gain").numbers[row],
                scores.Get("uplift").numbers[row] * one.fee - 1, 1e-3);
    // The edge is learnt to within a year or two.
    EXPECT_TRUE(one.age < 65 || scores.Get("rank").IsMissing(row)) << one.age;
    others += one.age < 63 ? 1 : 0;
  }
  EXPECT_GT(calls.rows(), 0.9 * others);
  EXPECT_NEAR(campaign.controls, 0.1 * calls.rows(), 1);
  EXPECT_EQ(List(trained.model, 1000, 2, {.top = 1000, .control = 0}).summary.contacts,
            1000 - campaign.without_uplift);
  EXPECT_THAT(Refusal([&] {
                List(trained.model, 10, 2, {{"fee", 1, 0.3}});
              }),
              HasSubstr("takes no --save-rate"));
}

TEST_F(Uplift, WithNoRealDifferenceAllGetOneEffectAndTheRiskiestComeFirst) {
  const Training trained = Learnt(ByLot(2000, 3, 0.1));
  EXPECT_FALSE(trained.summary.uplift.value().Differs());
  const Table calls = List(trained.model, 300, 4).calls;
  EXPECT_THAT(
      calls.Get("uplift").numbers,
      Each(testing::DoubleNear(trained.summary.uplift.value().offers.at(0).effect.value, 1e-8)));
  EXPECT_TRUE(std::ranges::is_sorted(calls.Get("churn_probability").numbers,
                                     [](double a, double b) { return a > b + 1e-6; }));
}

TEST_F(Uplift, EachCustomerGetsTheOfferThatSuitsThem) {
  const Table past = People(6000, 5, [](Person& one) {
    const int arm = one.dice.Below(3);
    const double effect = arm == 0 ? 0 : (arm == 1) == (one.plan == 0) ? 0.14 : -0.06;
    return fmt::format("{},{},{:d}", one.Columns(),
                       std::array{"none", "discount", "upgrade"}.at(arm), one.Leaves(effect));
  });
  const Training trained = Learnt(past);
  const Table scores = List(trained.model, 300, 6).scores;
  for (size_t row = 0; row < scores.rows(); ++row)
    EXPECT_EQ(scores.Get("offer").texts[row], Person(row, 6).plan == 0 ? "discount" : "upgrade");
  EXPECT_EQ(trained.model.Evaluate(*OpenTable(past, context_), {}, context_).metrics.rows,
            trained.summary.uplift.value().untreated_rows);
  Context alone(0, 1);
  EXPECT_EQ(
      Train(past, {.treatment = {"offer"}}, {.classifier = "logistic"}, alone).model.Serialize(),
      trained.model.Serialize());
}

TEST_F(Uplift, GivenTheListACampaignThatWorkedIsNoBrokenModel) {
  const ChurnModel model = Learnt(ByLot(2000, 7, 0), {.drop = {"offer"}}).model;
  const Listed listed = List(model, 4000, 8, {.top = 1600, .control = 0.25});
  size_t row = 0;
  const Table later = People(
      4000, 8,
      [&](const Person& one) {
        return fmt::format("{},{:d}", one.Columns(),
                           one.Leaves(listed.scores.Get("contact").numbers[row++] * 0.35));
      },
      ",churned");
  EXPECT_EQ(model.Evaluate(*OpenTable(later, context_), {}, context_).auc_change, -1);
  const Evaluation fair =
      model.Evaluate(*OpenTable(later, context_), {.list = listed.calls}, context_);
  EXPECT_EQ(fair.auc_change, 0);
  EXPECT_EQ(fair.untreated.value().rows, 2800);
  EXPECT_NEAR(fair.metrics.mean_risk, fair.metrics.ChurnRate(), 0.03);
}

TEST_F(Uplift, WhatTheRiskiestShowedIsNotGivenToTheSafe) {
  const auto arms = [](const Person& one) {
    return fmt::format("{},{:d},{:d}", one.Columns(), one.calls > 5 && one.heads,
                       one.calls > 5 && !one.heads);
  };
  const Table outcomes = People(
      4000, 9,
      [](const Person& one) {
        return fmt::format("{},{:d}", one.Columns(),
                           one.Leaves(one.calls > 5 && one.heads ? 0.3 * one.risk() : 0));
      },
      ",churned");
  const Table scores =
      List(Learnt(outcomes, {.treatment = {.list = People(4000, 9, arms, ",contact,control")}})
               .model,
           500, 10)
          .scores;
  double predicted = 0, truth = 0;
  for (size_t row = 0; row < scores.rows(); ++row) {
    predicted += scores.Get("uplift").numbers[row];
    truth += 0.3 * Person(row, 10).risk();
  }
  EXPECT_NEAR(predicted / truth, 1, 0.3);
}

// The riskiest have made up their minds, and a call wakes those on the dearest plan.
TEST_F(Uplift, InTheThirdMonthItsListEarnsMoreThanTheRisks) {
  constexpr size_t kCustomers = 8000;
  const auto effect = [](const Person& one) {
    return one.calls >= 6 ? 0 : one.plan == 2 ? -0.1 : 0.15;
  };
  const auto earnings = [&](const Table& scores, uint64_t month) {
    double total = 0;
    for (size_t row = 0; row < kCustomers; ++row) {
      const Person one(row, month);
      total += scores.Get("contact").numbers[row] *
               (300 * (one.Leaves(0) - one.Leaves(effect(one))) - 8);
    }
    return total;
  };
  const ChurnModel by_risk = Learnt(ByLot(3000, 11, 0), {.drop = {"offer"}}).model;

  const Listed second = List(by_risk, kCustomers, 12, {.money = {"300", 8}, .control = 0.3});
  size_t row = 0;
  const Table outcomes = People(
      kCustomers, 12,
      [&](const Person& one) {
        return fmt::format("{},{:d}", one.Columns(),
                           one.Leaves(second.scores.Get("contact").numbers[row++] * effect(one)));
      },
      ",churned");
  const RoleOptions roles{.treatment = {.list = second.calls}};
  const ArmEffect measured = Measured(outcomes, roles, {{"300", 8}}).arms.at(0);
  EXPECT_TRUE(Covers(measured.profit.value(), earnings(second.scores, 12)));
  const ChurnModel by_uplift = Learnt(outcomes, roles).model;

  const MoneyOptions at_measured_rate{"300", 8, measured.save_rate.value().value};
  const double third = earnings(List(by_uplift, kCustomers, 13, {.money = {"300", 8}}).scores, 13);
  for (const MoneyOptions& money : {at_measured_rate, MoneyOptions{"300", 8}})
    EXPECT_GT(
        third,
        1.5 * earnings(List(by_risk, kCustomers, 13, {.money = money, .control = 0.1}).scores, 13));
}

}  // namespace
}  // namespace churnlab

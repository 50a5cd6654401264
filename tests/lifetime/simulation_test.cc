// Customers with a known law: three in four are censored, and the export has lost those who left
// more than two years ago, which nothing tells the product.

#include "analysis/lifetime/curves.h"
#include "lifetime/subscribers.h"
#include "math/metrics/normal.h"
#include "models/learn/lifetime/cox_learner.h"

namespace churnlab {
namespace {

class LifetimeSimulations : public TableTest {
 protected:
  Table Export(size_t count, uint64_t seed) {
    const auto line = [](Subscriber& one) {
      return one.exit < kFirstTestDay - 730 ? "" : one.Dates();
    };
    return ReadText(SubscribersCsv(kDatesHeader, count, line, seed));
  }
};

TEST_F(LifetimeSimulations, IntervalsCoverTheTruthAsOftenAsTheySay) {
  constexpr int kRuns = 500;
  std::map<std::string, int> covered;
  const auto count = [&](const std::string& name, const Estimate& estimate, double truth) {
    covered[name] += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
  };
  for (int seed = 1; seed <= kRuns; ++seed) {
    Context context(seed, 1);
    const auto [dataset, found] =
        ScreenStays(Export(700, seed), {.drop = {"monthly_fee"}}, {}, context);
    const SurvivalCurve curve = CurveAt("", found.stays, {6, 24, 48});
    for (const auto& [time, at_risk, share] : curve.points)
      count(std::to_string(time), share,
            (Subscriber::TrueShare(true, time) + Subscriber::TrueShare(false, time)) / 2);
    const CoxTerm plan = LearnCox(dataset, found.rows, RiskSets(found.stays), context).terms.at(0);
    count("plan", WithError(plan.coefficient, plan.error),
          std::log(plan.level == "basic" ? 3 : 1 / 3.0));
  }
  EXPECT_EQ(covered.size(), 4);
  for (const auto& [name, runs] : covered)
    EXPECT_THAT(1.0 * runs / kRuns, AllOf(testing::Ge(0.92), testing::Le(0.98))) << name;
}

TEST_F(LifetimeSimulations, MeanValuesAreWithinThreePercent) {
  constexpr size_t kCustomers = 10'000;
  const auto worth = [](const Subscriber& one, double tenure) {
    double months = 0;
    for (int day = 0; day < 36 * 30; ++day) {
      const double ahead = (day + 0.5) / 30;
      months +=
          Subscriber::TrueShare(one.premium, tenure + ahead) * std::pow(1.1, -ahead / 12) / 30;
    }
    return one.fee * months / Subscriber::TrueShare(one.premium, tenure);
  };
  double current = 0, current_value = 0, new_value = 0;
  for (size_t row = 0; row < kCustomers; ++row) {
    const Subscriber one(row, 7);
    new_value += worth(one, 0) / kCustomers;
    if (one.left()) continue;
    ++current;
    current_value += worth(one, (kFirstTestDay - one.start) / Subscriber::kDaysInAMonth);
  }
  const LifetimeSummary summary =
      FitLifetimes(Export(kCustomers, 7), {}, {.forecast = {"36m"}}, context_).summary;
  EXPECT_EQ(summary.forecast.current, current);
  EXPECT_NEAR(summary.forecast.mean_value / (current_value / current), 1, 0.03);
  EXPECT_NEAR(summary.new_customer_value.value_or(0) / new_value, 1, 0.03);
}

}  // namespace
}  // namespace churnlab

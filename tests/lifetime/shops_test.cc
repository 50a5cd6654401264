#include <nlohmann/json.hpp>

#include "data/table/collector.h"
#include "lifetime/subscribers.h"

namespace churnlab {
namespace {

class Shops : public LogTest {
 protected:
  Lifetimes<BuyingSummary> Fit(const Purchases& purchases) {
    const LogOptions logs = Write({{"orders.csv", PurchasesCsv(purchases)}}, "90d");
    Lifetimes<BuyingSummary> fitted = FitBuyers(logs, {}, std::nullopt, context_);
    for (const Column& column : std::span(fitted.lifetimes.columns).subspan(1))
      EXPECT_THAT(column.numbers, Each(AllOf(testing::Ge(0), testing::Lt(1e7))))
          << column.spec.name;
    TableCollector again;
    ScoreBuyers(LifetimeModel::Deserialize(fitted.model.Serialize()), logs, {}, again, context_);
    EXPECT_EQ(Lines(again.table), Lines(fitted.lifetimes));
    return fitted;
  }
};

TEST_F(Shops, TheForecastHoldsOnTheHeldOutDays) {
  const BuyingSummary summary = Fit(MakePurchases(600, 500, 1)).summary;
  const BuyingTest test = summary.test.value_or(BuyingTest());
  EXPECT_NEAR(test.purchases.predicted / test.purchases.actual, 1, 0.15);
  EXPECT_LT(test.rmse, test.past_rate_rmse);
  size_t customers = 0;
  for (const BuyingTest::Frequency& row : test.by_frequency) customers += row.customers;
  EXPECT_EQ(customers, test.customers);
  EXPECT_THAT(context_.warnings(), Not(Contains(HasSubstr("Gamma-Gamma"))));
}

TEST_F(Shops, AwkwardLogsGiveSoundValues) {
  Purchases daily = MakePurchases(40, 900, 2);
  for (int day = 0; day < 900; ++day) daily.insert(daily.end(), {{900, day, 500}, {900, day, 700}});
  EXPECT_GT(Fit(daily).lifetimes.Get("expected_purchases").numbers.back(), 70);

  Purchases all_once;
  Purchases one_price;
  Purchases refunded = MakePurchases(60, 300, 3);
  for (int customer = 0; customer < 60; ++customer) {
    all_once.push_back({customer, 2 * customer, 1000 + customer});
    for (int order = 0; order <= customer % 5; ++order)
      one_price.push_back({customer, customer + 41 * order, 999});
    if (customer % 6 == 0) refunded.push_back({customer, 299, -9'000'000});
  }
  Fit(all_once);
  Fit(refunded);
  Fit({{1, 0, 500}, {1, 9, 700}, {2, 3, 900}});
  const Table flat = Fit(one_price).lifetimes;
  EXPECT_NEAR(flat.Get("lifetime_value").numbers[4] / flat.Get("expected_purchases").numbers[4],
              9.99, 0.2);
}

TEST_F(Shops, ItWarnsWhereFrequentBuyersSpendMore) {
  Purchases purchases = MakePurchases(200, 400, 4);
  for (Purchase& one : purchases)
    one.cents =
        100 * static_cast<int>(std::ranges::count(purchases, one.customer, &Purchase::customer)) +
        one.day % 7;
  Fit(purchases);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("spend more each time")));
}

TEST_F(Shops, TheCommandTellsALogFromATableAndItsModelValuesACallList) {
  scratch_.Write("orders.csv", PurchasesCsv(MakePurchases(150, 300, 5)));
  scratch_.Write("t.csv", SubscribersCsv(kDatesHeader, 300, &Subscriber::Dates));
  const auto run = [&](const std::string& words) {
    const ShellResult outcome = RunShell(scratch_, "churnlab " + words + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  };
  EXPECT_TRUE(run("lifetime t.csv --horizon 1y -o .").contains("survival"));
  EXPECT_TRUE(run("lifetime - <t.csv --horizon 1y -o .").contains("survival"));
  EXPECT_TRUE(run("lifetime - <orders.csv --horizon 1y -o .").contains("parameters"));
  EXPECT_TRUE(run("lifetime orders.csv --horizon 1y -o .").contains("parameters"));
  EXPECT_THAT(RunShell(scratch_, "churnlab lifetime orders.csv").err, HasSubstr("--horizon"));
  run("train orders.csv --horizon 60d --snapshots 3 --classifier logistic -o m");
  const auto gain = [&](const std::string& more) {
    return run("score m orders.csv -o s.csv --value lifetime.churn" +
               more)["campaign"]["expected_gain"]["value"]
        .get<double>();
  };
  EXPECT_GT(gain(""), 2 * gain(" --months 1"));
}

}  // namespace
}  // namespace churnlab

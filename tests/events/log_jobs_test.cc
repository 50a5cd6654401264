#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "data/table/collector.h"
#include "data/table/columns.h"
#include "events/logs.h"

namespace churnlab {
namespace {

class LogJobs : public LogTest {
 protected:
  static constexpr int kDays = 360;

  // Subscribers, who log in less in the weeks before they leave.
  LogOptions Subscriptions() {
    std::string customers =
        "customer_id,email,signup_date,country,plan,total_spend,last_login,nps,nps_date,cancel_"
        "date\n";
    std::string logins = "customer_id,time\n";
    for (int c = 0; c < 600; ++c) {
      Dice dice(c);
      const int start = dice.Below(kDays - 20);
      const int exit = exits_[fmt::format("C{}", c)] = start + 10 + dice.Below(500);
      int last = start;
      for (int day = start; day < std::min(exit, kDays);
           day += 1 + dice.Below(exit - day < 45 ? 40 : 8))
        logins += fmt::format("C{},{}\n", c, FormatDay(kFirstTestDay + (last = day)));
      const auto date = [](int day, bool known) {
        return known ? FormatDay(kFirstTestDay + day) : "";
      };
      const bool surveyed = c % 2 == 0 && start + 9 < kDays;
      customers += fmt::format("C{0},c{0}@example.com,{1},{2},{3},{4},{5},{6},{7},{8}\n", c,
                               date(start, true), c % 3 == 0 ? "FR" : "DE",
                               exit < kDays && c % 4 != 0 ? "free" : "pro", last - start,
                               date(last, true), surveyed ? std::to_string(dice.Below(11)) : "",
                               date(start + 9, surveyed), date(exit, exit < kDays));
    }
    return Write({{"customers.csv", customers}, {"logins.csv", logins}});
  }

  Table Scores(const ChurnModel& model, const LogOptions& logs,
               const CampaignOptions& options = {}) {
    TableCollector scores;
    ScoreLogs(model, logs, options, scores, context_);
    return scores.table;
  }

  static int DayOf(const Table& rows, size_t row) {
    return DayAt(rows.Get("as_of").numbers[row]) - kFirstTestDay;
  }

  std::map<std::string, int> exits_;
  const TrainOptions quick_{.classifier = "logistic"};
};

TEST_F(LogJobs, ExitDatesSayWhoLeftAndTodaysColumnsAreLeftOut) {
  const LogOptions logs = Subscriptions();
  const Table rows = Features(logs);
  EXPECT_EQ(summary_.exit_column, "cancel_date");
  EXPECT_THAT(summary_.left_out, ElementsAre("plan", "total_spend", "last_login"));
  const Texts names = ColumnNames(rows);
  EXPECT_THAT(
      Texts(names.end() - 5, names.end()),
      ElementsAre("days since signup_date", "country", "nps", "days since nps_date", "churned"));
  for (size_t row = 0; row < rows.rows(); ++row) {
    const int day = DayOf(rows, row);
    const int exit = exits_[rows.columns[0].Text(row)];
    const double tenure = rows.Get("days since signup_date").numbers[row];
    ASSERT_GT(exit, day);
    ASSERT_GE(tenure, 0);
    ASSERT_EQ(rows.Get("churned").Text(row), day == kDays - 1 ? "" : exit <= day + 30 ? "1" : "0");
    ASSERT_TRUE(tenure >= 9 || rows.Get("nps").IsMissing(row));
  }
  EXPECT_THAT(
      ColumnNames(Features(logs, {.drop = {"country", "logins in 30 days"}, .keep = {"plan"}})),
      AllOf(Contains("plan"), Not(Contains("country")), Not(Contains("logins in 30 days"))));
  EXPECT_THAT(Refusal([&] { Features(logs, {.keep = {"plans"}}); }), HasSubstr("plans"));
}

TEST_F(LogJobs, OtherTablesAreJoinedWhateverTheirNames) {
  const std::string orders = PurchasesCsv(
      MakePurchases(100, kDays, 1), "id,owner,date", [](const Purchase& one, size_t i) {
        return fmt::format("{},{},{}", i + 1, one.customer + 1, one.Date());
      });
  const auto date = [](int day) { return FormatDay(kFirstTestDay + day); };
  std::string users = "id,revenue_since_signup,signup_channel\n";
  std::string prefs = "user_id,last_login\n";
  std::string cancellations = "user_id,date\n";
  for (int c = 1; c <= 100; ++c) {
    users += fmt::format("{},{},{}\n", c, c * 7 % 50, c % 2 == 0 ? "ad" : "friend");
    prefs += fmt::format("{},{}\n", c, date(3 * c));
    if (c % 4 == 0) cancellations += fmt::format("{},{}\n", c, date(260 + c * 9 / 10));
  }
  const Table rows = Features(Write({{"users.csv", users},
                                     {"orders.csv", orders},
                                     {"email_prefs.csv", prefs},
                                     {"cancellations.csv", cancellations}}));
  EXPECT_EQ(summary_.inputs[1].id, "owner");
  EXPECT_THAT(summary_.left_out, ElementsAre("revenue_since_signup", "last_login"));
  EXPECT_EQ(summary_.exit_column, "date");
  EXPECT_EQ(FindDistinct(rows.Get("churned")).missing, 75);
  Features(Write({{"orders.csv", orders}, {"users.csv", users}}));
  EXPECT_THAT(summary_.columns, Contains("signup_channel"));
}

TEST_F(LogJobs, ACustomerWhoComesBackHasLeftInBetween) {
  std::string spells =
      "customer_id,start_date,end_date\nC1000,2023-09-15,\nC1000,2023-01-01,2023-04-10\n";
  for (int c = 1; c < 60; ++c)
    spells += fmt::format("C{0},2022-12-01,2023-01-31\nC{0},2023-02-01,{1}\n", 1000 + c,
                          c % 9 == 0 ? "2023-02-14" : "");
  const Table rows = Features(Write(
      {{"orders.csv", PurchasesCsv(MakePurchases(60, kDays, 1))}, {"subscriptions.csv", spells}}));
  std::map<std::string, std::string> labels;
  for (size_t row = 0; row < rows.rows(); ++row) {
    labels[rows.columns[0].Text(row)] += rows.Get("churned").Text(row);
    EXPECT_FALSE(rows.Get("days since start_date").IsMissing(row));
  }
  // The dates are days 28, 58 and so on to 328.
  EXPECT_EQ(labels["C1000"], "001000");
  EXPECT_EQ(labels["C1001"], "00000000000");
}

TEST_F(LogJobs, AnOutcomeByMonthGetsHorizonsOfWholeMonths) {
  std::string panel = "customer_id,month,churned\n";
  for (int c = 0; c < 240; ++c) {
    for (int month = 1; month <= std::min(12, 1 + c % 24); ++month)
      panel += fmt::format("C{},2023-{:02},{}\n", 1000 + c, month, month == 1 + c % 24 ? 1 : 0);
  }
  const Table rows = Features(
      Write({{"panel.csv", panel}, {"orders.csv", PurchasesCsv(MakePurchases(240, kDays, 1))}}));
  std::map<std::string, int> leavers;
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (!rows.Get("churned").IsMissing(row))
      leavers[rows.Get("as_of").Text(row)] += rows.Get("churned").Text(row) == "1";
  }
  EXPECT_EQ(leavers.size(), 10);
  EXPECT_THAT(leavers, Each(testing::Pair(testing::_, 10)));
}

TEST_F(LogJobs, APanelIsJoinedAsOfEachDate) {
  std::string panel = "customer_id,month,plan,ever_upgraded\n";
  for (int i = 0; i < 1200; ++i)
    panel += fmt::format("C{},2023-{:02}-01,tier {},{}\n", 1000 + i % 100, 1 + i / 100, 1 + i / 100,
                         i % 2);
  const Table rows = Features(
      Write({{"orders.csv", PurchasesCsv(MakePurchases(100, kDays, 1))}, {"plans.csv", panel}}));
  EXPECT_THAT(summary_.left_out, ElementsAre("ever_upgraded"));
  for (size_t row = 0; row < rows.rows(); ++row) {
    // A month's row is known on its last day.
    const int known = std::stoi(FormatDay(kFirstTestDay + DayOf(rows, row) + 1).substr(5, 2)) - 1;
    ASSERT_EQ(rows.Get("plan").Text(row), known == 0 ? "" : fmt::format("tier {}", known));
  }
}

TEST_F(LogJobs, ASavedModelScoresThoseWhoRemainFromItsInputsInAnyOrder) {
  LogOptions logs = Subscriptions();
  const Training trained = TrainOnLogs(logs, {}, quick_, context_);
  EXPECT_GT(trained.summary.metrics.auc.low, 0.7);
  EXPECT_LT(trained.summary.metrics.auc.value, 0.97);
  const Table scores = Scores(trained.model, logs, {.carry = {"email"}});
  EXPECT_EQ(scores.rows(),
            std::ranges::count_if(exits_, [](const auto& one) { return one.second >= kDays; }));
  EXPECT_EQ(scores.Get("email").Text(0),
            "c" + scores.columns[0].Text(0).substr(1) + "@example.com");

  std::swap(logs.sources[0], logs.sources[1]);
  const ChurnModel loaded = ChurnModel::Deserialize(trained.model.Serialize());
  EXPECT_EQ(Lines(Scores(loaded, logs, {.carry = {"email"}})), Lines(scores));
  std::string renamed = scratch_.Read("customers.csv");
  scratch_.Write("customers.csv", renamed.replace(renamed.find("cancel_date"), 6, "ending"));
  EXPECT_THAT(Refusal([&] { Scores(loaded, logs); }), HasSubstr("lacks \"cancel_date\""));
  logs.sources.pop_back();
  EXPECT_THAT(Refusal([&] { Scores(loaded, logs); }), HasSubstr("trained on 2 inputs"));
}

TEST_F(LogJobs, NextMonthsLogIsScoredAndMeasuredOnTheSameFeatures) {
  Purchases purchases = MakePurchases(500, kDays, 4);
  const LogOptions logs = Write({{"orders.csv", PurchasesCsv(purchases)}});
  const RoleOptions earlier{.as_of = FormatDay(kFirstTestDay + kDays - 32)};
  const ChurnModel model = TrainOnLogs(logs, earlier, quick_, context_).model;

  Table then = Features(logs, earlier);
  RowList latest = AllRows(then.rows());
  std::erase_if(latest, [&](size_t row) { return !then.Get("churned").IsMissing(row); });
  TableCollector from_features;
  model.Score(*OpenTable(Take(then, latest), context_), {}, from_features, context_);
  EXPECT_EQ(Cells(Scores(model, logs, {.as_of = earlier.as_of}).Get("churn_probability")),
            Cells(from_features.table.Get("churn_probability")));

  const Evaluation later = EvaluateLogs(model, logs, {}, context_);
  EXPECT_EQ(later.metrics.rows, latest.size());
  EXPECT_GT(later.metrics.auc.low, 0.7);
  EXPECT_THAT(context_.warnings(), Not(Contains(HasSubstr("flatter"))));
  EvaluateLogs(model, logs, {.as_of = earlier.as_of}, context_);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("flatter")));

  std::erase_if(purchases, [](const Purchase& one) { return one.day < kDays - 60; });
  EXPECT_THAT(Refusal([&] {
                Scores(model, Write({{"recent.csv", PurchasesCsv(purchases)}}));
              }),
              HasSubstr("whole history"));
}

TEST_F(LogJobs, WithNoSignalTheIntervalHoldsAHalfAndNoBaselineIsBetter) {
  int held = 0;
  int replaced = 0;
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    Purchases random;
    for (int customer = 0; customer < 300; ++customer) {
      Dice dice(customer, seed);
      for (int day = 0; day < 150; ++day) {
        if (dice.Below(40) == 0) random.push_back({customer, day, 100 + dice.Below(5000)});
      }
    }
    const Training trained =
        TrainOnLogs(Write({{"orders.csv", PurchasesCsv(random)}}), {}, {}, context_);
    const Metric& auc = trained.summary.metrics.auc;
    held += auc.low < 0.5 && auc.high > 0.5 ? 1 : 0;
    const Baselines found = trained.summary.table.log.value().baselines.value();
    EXPECT_GE(auc.value + 1e-9,
              std::max(found.recency.auc.value().value, found.bg_nbd.auc.value().value));
    if (!found.replaces_model) continue;
    ++replaced;
    EXPECT_EQ(trained.summary.classifier, found.winner);
    EXPECT_EQ(trained.summary.columns_used.size(), 1);
    EXPECT_EQ(ChurnModel::Deserialize(trained.model.Serialize()).Serialize(),
              trained.model.Serialize());
  }
  // One 95% interval in five may miss by chance.
  EXPECT_GE(held, 4);
  EXPECT_GE(replaced, 1);
}

TEST_F(LogJobs, TooShortAHistoryIsRefused) {
  const LogOptions logs = Write({{"orders.csv", PurchasesCsv(MakePurchases(200, 200, 1))}}, "90d");
  EXPECT_THAT(Refusal([&] { TrainOnLogs(logs, {}, quick_, context_); }),
              HasSubstr("shorter --horizon"));
}

TEST_F(LogJobs, TheDemoCallsOnlyThoseWhoHaveNotLapsed) {
  const ShellResult demo =
      RunShell(scratch_, "churnlab demo --log --out out --json --steps 1 --layers 8 --bootstrap 0");
  ASSERT_EQ(demo.status, 0) << demo.err;
  const auto report = nlohmann::json::parse(demo.out);
  EXPECT_GE(report["metrics"]["auc"]["value"], report["baselines"]["bg_nbd"]["auc"]["value"]);
  EXPECT_GT(report["log"]["returned"], 0);
  EXPECT_THAT(scratch_.Read("out/report.html"),
              AllOf(HasSubstr("Recency alone"), HasSubstr("no order within 90 days")));

  const auto read = [&](const std::string& name) {
    return ReadTable(scratch_.Path(name), {}, context_);
  };
  const Table orders = read("out/orders.csv");
  std::set<std::string> active;
  const double today = std::ranges::max(orders.Get("order_date").numbers);
  for (size_t row = 0; row < orders.rows(); ++row) {
    if (orders.Get("order_date").numbers[row] > today - 90 * kSecondsPerDay)
      active.insert(orders.columns[0].Text(row));
  }
  const Texts called = Cells(read("out/calls.csv").Get("customer_id"));
  ASSERT_THAT(called, Not(IsEmpty()));
  EXPECT_THAT(called, Each(testing::AnyOfArray(active)));
  EXPECT_EQ(read("out/scores.csv").rows(), 3000);

  const std::string score =
      "churnlab score out/model.churn out/orders.csv --value amount --cost 8 -o s.csv --calls "
      "c.csv";
  ASSERT_EQ(RunShell(scratch_, score).status, 0);
  EXPECT_EQ(Cells(read("c.csv").Get("customer_id")), called);
  ASSERT_EQ(RunShell(scratch_, score + " --call-lapsed").status, 0);
  EXPECT_GT(read("c.csv").rows(), called.size());
}

}  // namespace
}  // namespace churnlab

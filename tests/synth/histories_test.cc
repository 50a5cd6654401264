#include <cmath>
#include <map>

#include "synth/drawing.h"

namespace churnlab {
namespace {

class HistoriesTest : public DrawingTest {
 protected:
  // A year of months. Use wanders about a customer's own level, and a leaver has no later row.
  static std::string Panel(size_t first, size_t customers) {
    std::string csv = "customer_id,month,plan,fee,tenure,use,churned\n";
    for (size_t customer = first; customer < first + customers; ++customer) {
      Dice dice(customer);
      const int plan = dice.Below(3);
      const double fee = 10 + 20 * plan + dice.Below(1000) / 100.0;
      const double level = 50 + 15 * dice.Normal();
      int tenure = dice.Below(60);
      bool left = false;
      for (int month = dice.Below(2) * dice.Below(10); month < 12 && !left; ++month) {
        const double use = level + 5 * dice.Normal();
        left = dice.Uniform() < (use < 40 ? 0.25 : 0.04);
        csv += fmt::format("K{},2023-{:02}-01,p{},{:.2f},{},{:.1f},{:d}\n", customer, month + 1,
                           plan, fee, tenure++, use, left);
      }
    }
    return csv;
  }

  // The rows that follow another of the same customer.
  static RowList LaterRows(const Table& table) {
    const Texts ids = Cells(table.Get("customer_id"));
    RowList rows = AllRows(table.rows());
    std::erase_if(rows, [&](size_t i) { return i == 0 || ids[i] != ids[i - 1]; });
    return rows;
  }
};

TEST_F(HistoriesTest, APanelGivesWholeCustomersWhomTheAuditAccepts) {
  const Synthesizer fitted = Fit(Panel(0, 380), 1500, {.target = "churned"});
  ASSERT_TRUE(fitted.summary().draws_histories);
  const Table drawn = Draw(fitted, {.customers = 400});
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(FindDistinct(drawn.Get("customer_id")).size(), 400);
  EXPECT_EQ(LaterRows(drawn).size(), drawn.rows() - 400);
  for (const size_t i : LaterRows(drawn)) {
    ASSERT_EQ(at("fee", i), at("fee", i - 1));
    ASSERT_EQ(drawn.Get("plan").Text(i), drawn.Get("plan").Text(i - 1));
    ASSERT_EQ(at("month", i), AddMonths(at("month", i - 1), 1));
    ASSERT_EQ(at("tenure", i), at("tenure", i - 1) + 1);
    ASSERT_EQ(drawn.Get("churned").Text(i - 1), "0");
  }
  const Texts few = Lines(Draw(fitted, {.customers = 7}));
  const Texts all = Lines(drawn);
  EXPECT_EQ(few, Texts(all.begin(), all.begin() + std::ssize(few)));

  const Table train = ReadText(Panel(0, 380));
  const Table holdout = ReadText(Panel(1000, 200));
  const AuditSummary audit = Audit(train, holdout, drawn, {.target = "churned"}, context_);
  EXPECT_FALSE(audit.Leaks());
  const HistoryAudit histories = audit.histories.value_or(HistoryAudit());
  ASSERT_THAT(histories.figures, Not(IsEmpty()));
  for (const HistoryAudit::Figure& figure : histories.figures)
    EXPECT_NEAR(figure.synthetic, figure.real, 0.1 + 0.1 * figure.real) << figure.column;

  // The same customers, with each one's use in a new order: no row is real, but every history is.
  Table copy = train;
  copy.columns[0] = ToText(copy.columns[0]);
  for (std::string& id : copy.columns[0].texts) id.insert(0, "X");
  for (const size_t i : LaterRows(copy))
    std::swap(copy.columns[5].numbers[i], copy.columns[5].numbers[i - 1]);
  EXPECT_THAT(Audit(train, holdout, copy, {.target = "churned"}, context_).failures,
              Contains(AuditFailure::kCopiedHistories));
}

TEST_F(HistoriesTest, ALogRunsForwardAndEndsWithTheRealOne) {
  std::string csv = "customer_id,order_id,day,amount\n";
  size_t orders = 0;
  for (size_t customer = 0; customer < 300; ++customer) {
    Dice dice(customer);
    for (int day = dice.Below(200); day < 700 && dice.Below(6) > 0; day += dice.Below(90))
      csv += fmt::format("K{},O{},{},{:.2f}\n", customer, orders++, FormatIsoDate(DayNumber(day)),
                         5 + 50 * dice.Uniform());
  }
  const Synthesizer fitted = Fit(csv, 400, {.id = "customer_id"});
  const Table drawn = Draw(fitted, {.customers = 500});
  const std::vector<double>& days = drawn.Get("day").numbers;
  for (const size_t i : LaterRows(drawn)) ASSERT_GE(days[i], days[i - 1]);
  EXPECT_THAT(days, Each(testing::Lt(DayNumber(700))));
  EXPECT_EQ(FindDistinct(drawn.Get("order_id")).size(), drawn.rows());
  EXPECT_NEAR(static_cast<double>(drawn.rows()) / 500,
              static_cast<double>(orders) /
                  static_cast<double>(FindDistinct(ReadText(csv).Get("customer_id")).size()),
              1);
  EXPECT_EQ(Draw(fitted, {.rows = 50}).rows(), 50);
  EXPECT_THAT(Refusal([&] { Draw(fitted, {.rows = 5, .customers = 5}); }), HasSubstr("not both"));
}

TEST_F(HistoriesTest, RowsLieBetweenJoiningAndLeavingAndOnThePanelsOwnPeriods) {
  std::string csv = "customer_id,last_login,month,joined,closed,income\n";
  for (size_t customer = 0; customer < 200; ++customer) {
    Dice dice(customer);
    const int first = dice.Below(12);
    const int last = first + dice.Below(12);
    const double joined = AddMonths(DayNumber(0), first) - dice.Below(20) * kSecondsPerDay;
    const double closed = AddMonths(DayNumber(dice.Below(25)), last);
    for (int month = first; month <= last; ++month) {
      csv += fmt::format(
          "K{},{},{},{},{},{}\n", customer,
          FormatIsoDate(AddMonths(DayNumber(dice.Below(25)), month)),
          FormatIsoDate(AddMonths(DayNumber(0), month)), FormatIsoDate(joined),
          FormatIsoDate(closed),
          customer == 3 && month == last ? "" : std::to_string(1000 + 37 * (customer % 90)));
    }
  }
  const Table drawn =
      Draw(Fit(csv, 300, {.id = "customer_id", .keep = {"joined", "closed", "income"}}),
           {.customers = 300});
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  ASSERT_GT(LaterRows(drawn).size(), 300);
  for (const size_t i : LaterRows(drawn)) {
    ASSERT_EQ(at("month", i), AddMonths(at("month", i - 1), 1));
    ASSERT_GE(at("month", i), at("joined", i));
    ASSERT_LE(at("month", i), at("closed", i));
    ASSERT_EQ(drawn.Get("income").Text(i), drawn.Get("income").Text(i - 1));
  }
}

TEST_F(HistoriesTest, PeriodsInNoKnownOrderGiveNone) {
  const Synthesizer fitted =
      Fit(MakeCsv("customer_id,period,use", 600,
                  [](size_t row, Dice& dice) {
                    return fmt::format("K{},P{},{}", row / 12, 1 + row % 12, dice.Below(90));
                  }),
          1, {.id = "customer_id", .time = "period"});
  EXPECT_FALSE(fitted.summary().draws_histories);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("order of the periods")));
}

TEST_F(HistoriesTest, ATableOfSeparateCustomersHasNone) {
  const Synthesizer fitted =
      Fit(MakeCsv("customer_id,joined", 100,
                  [](size_t row, Dice& dice) {
                    return fmt::format("K{},{}", row, FormatIsoDate(DayNumber(dice.Below(500))));
                  }),
          1);
  EXPECT_THAT(Refusal([&] { Draw(fitted, {.customers = 5}); }), HasSubstr("a panel or a log"));
}

TEST_F(HistoriesTest, AStudyRunsOnAPanel) {
  scratch_.Write("panel.csv", Panel(0, 300));
  const ShellResult outcome = RunShell(scratch_,
                                       "churnlab study panel.csv --steps 50 --layers 16 --repeats "
                                       "1 --scales 1 --classifiers logistic -o out");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(scratch_.Read("out/study.json"), HasSubstr("\"blend\""));
}

}  // namespace
}  // namespace churnlab

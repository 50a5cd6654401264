#include <fmt/format.h>

#include <map>

#include "data/events/bg_nbd.h"
#include "data/table/columns.h"
#include "events/logs.h"
#include "support/sources.h"

namespace churnlab {
namespace {

class LogFeatures : public LogTest {
 protected:
  // By customer, date and feature, up to that date.
  static std::map<std::string, std::string> CellsUpTo(const Table& table, const std::string& date) {
    std::map<std::string, std::string> cells;
    for (size_t row = 0; row < table.rows(); ++row) {
      if (table.columns[1].Text(row) > date) continue;
      const std::string key = table.columns[0].Text(row) + ' ' + table.columns[1].Text(row) + ' ';
      for (size_t i = 2; i + 1 < table.columns.size(); ++i)
        cells[key + table.columns[i].spec.name] = table.columns[i].Text(row);
    }
    return cells;
  }
};

TEST_F(LogFeatures, NoneMovesWhenLaterEventsAreChangedAddedOrRemoved) {
  constexpr int kDays = 300;
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    const Purchases before = MakePurchases(80, kDays, seed);
    const Table first = Features(PurchasesCsv(before));
    const int cut = kDays - 2 - 30 * static_cast<int>(seed);
    const std::string date = FormatDay(kFirstTestDay + cut);
    ASSERT_THAT(summary_.as_of, Contains(date));

    Purchases after;
    Dice dice(0, seed);
    for (Purchase one : before) {
      const bool later = one.day > cut && one.day < kDays - 1;
      if (later && dice.Below(3) == 0) continue;
      if (later)
        one = {one.customer, cut + 1 + dice.Below(kDays - 1 - cut), dice.Below(5000), 7, "app"};
      after.push_back(one);
      if (later && dice.Below(2) == 0) after.insert(after.begin(), {dice.Below(120), one.day, 777});
    }
    const Table second = Features(PurchasesCsv(after));
    EXPECT_EQ(CellsUpTo(first, date), CellsUpTo(second, date)) << "seed " << seed;
    EXPECT_NE(CellsUpTo(first, "3000"), CellsUpTo(second, "3000"));
  }
}

TEST_F(LogFeatures, AnAsOfDateGivesWhatALogThatEndedThenWould) {
  Purchases all = MakePurchases(200, 300, 7);
  const RoleOptions then{.as_of = FormatDay(kFirstTestDay + 200)};
  const Texts whole = Lines(Features(PurchasesCsv(all), then));
  EXPECT_EQ(summary_.as_of.back(), then.as_of);
  std::erase_if(all, [](const Purchase& one) { return one.day > 200; });
  EXPECT_EQ(Lines(Features(PurchasesCsv(all), then)), whole);
}

TEST_F(LogFeatures, EachIsWhatPlainSqlGives) {
  const auto of = [](const std::string& figure, const std::string& rows, const std::string& where) {
    return fmt::format("(SELECT {} FROM {} WHERE id = customer_id AND day <= today AND {})", figure,
                       rows, where);
  };
  const auto within = [&](const std::string& figure, const std::string& rows, int days,
                          int back = 0) {
    return of(figure, rows, fmt::format("today - day BETWEEN {} AND {}", back, back + days - 1));
  };
  const std::string recency = of("today - max(day)", "days", "1");
  const std::string usual_gap = of("avg(gap)", "days", "1");
  std::map<std::string, std::string> expected = {
      {"days since last order", recency},
      {"days since first order", of("today - min(day)", "days", "1")},
      {"days with orders in 90 days", within("count(*)", "days", 90)},
      {"days with orders so far", of("count(*)", "days", "1")},
      {"usual days between orders", usual_gap},
      {"usual gaps since last order", recency + " / " + usual_gap},
      {"irregularity of orders",
       of("iif(count(gap) > 1, sqrt(avg(gap * gap) - avg(gap) * avg(gap)) / avg(gap), NULL)",
          "days", "1")},
      {"spend in 30 days up to the last order",
       of("total(amount)", "log", "day > " + of("max(day)", "log", "1") + " - 30")},
      {"average spend per order", of("avg(amount)", "log", "1")},
      {"order refunds in 365 days", within("total(amount < 0)", "log", 365)},
      {"items of orders in 90 days", within("total(items)", "log", 90)},
      {"average items per order in 365 days", within("avg(items)", "log", 365)},
      {"churned",
       "iif(today = (SELECT max(day) FROM log), NULL, NOT EXISTS (SELECT 1 FROM days WHERE id = "
       "customer_id AND day > today AND day <= today + 30))"}};
  for (const auto& [name, figure, rows] :
       {std::tuple("orders", "count(*)", "bought"), {"spend", "total(amount)", "log"}}) {
    for (const int days : {30, 90, 365})
      expected[fmt::format("{} in {} days", name, days)] = within(figure, rows, days);
    expected[fmt::format("{} in 90 days against the 90 before", name)] =
        within(figure, rows, 90) + " - " + within(figure, rows, 90, 90);
  }
  for (const std::string channel : {"web", "app", "store"}) {
    expected[channel + " orders in 90 days"] =
        within("total(channel = '" + channel + "')", "bought", 90);
    expected["days since last " + channel + " order"] =
        of("today - max(day)", "bought", "channel = '" + channel + "'");
  }

  const Purchases purchases = MakePurchases(60, 600, 3);
  const Table made = Features(PurchasesCsv(purchases));
  std::string sql =
      "BEGIN; CREATE TABLE log (id, day, amount, items, channel); CREATE INDEX by_id ON log (id); "
      "CREATE TABLE dates (as_of);";
  for (const Purchase& one : purchases)
    sql += fmt::format("INSERT INTO log VALUES ('{}', julianday('{}'), {}, {}, '{}');", one.Id(),
                       one.Date(), one.Amount(), one.items, one.channel);
  for (const std::string& date : summary_.as_of)
    sql += "INSERT INTO dates VALUES ('" + date + "');";
  RunSqlite(scratch_.Path("db"), sql + R"(
      CREATE VIEW bought AS SELECT * FROM log WHERE amount >= 0;
      CREATE TABLE days AS SELECT id, day, day - lag(day) OVER (PARTITION BY id ORDER BY day) AS gap
          FROM (SELECT DISTINCT id, day FROM bought);
      CREATE TABLE pairs AS SELECT DISTINCT id AS customer_id, as_of, julianday(as_of) AS today
          FROM bought JOIN dates ON day <= julianday(as_of);
      COMMIT;)");
  std::string query = "SELECT customer_id, as_of";
  for (const auto& [name, figure] : expected) query += fmt::format(", {} AS \"{}\"", figure, name);
  const Table plain =
      ReadTable(scratch_.Path("db"), {.query = query + " FROM pairs ORDER BY 1, 2"}, context_);

  ASSERT_EQ(summary_.as_of.size(), 12);
  ASSERT_EQ(Cells(made.columns[0]), Cells(plain.columns[0]));
  ASSERT_EQ(Cells(made.columns[1]), Cells(plain.columns[1]));
  // The one other is BG/NBD's chance, which the next test checks.
  ASSERT_EQ(made.columns.size(), plain.columns.size() + 1);
  for (const auto& [name, figure] : expected) {
    EXPECT_THAT(made.Get(name).numbers, testing::Pointwise(testing::NanSensitiveDoubleNear(0.00501),
                                                           plain.Get(name).numbers))
        << name;
  }

  // From the counts that SQL gave, by the formula of Fader, Hardie and Lee (2005).
  const Texts dates = Cells(plain.columns[1]);
  std::map<std::string, std::vector<BuyingRecord>> records;
  for (size_t row = 0; row < dates.size(); ++row) {
    const auto figure = [&](const char* name) {
      return static_cast<int>(plain.Get(name).numbers[row]);
    };
    const int watched = figure("days since first order");
    records[dates[row]].push_back({figure("days with orders so far") - 1,
                                   watched - figure("days since last order"), watched});
  }
  for (const auto& [date, customers] : records) {
    const auto [r, alpha, a, b] = FitBgNbd(customers);
    auto next = customers.begin();
    for (size_t row = 0; row < dates.size(); ++row) {
      if (dates[row] != date) continue;
      const auto [x, last, watched] = *next++;
      const double alive = std::beta(a, b + x) / std::pow(alpha + watched, r + x);
      const double stopped =
          x == 0 ? 0 : std::beta(a + 1, b + x - 1) / std::pow(alpha + last, r + x);
      const double buys = 1 - std::pow((alpha + watched) / (alpha + watched + 30), r + x);
      EXPECT_NEAR(made.Get("chance of no order in 30 days").numbers[row],
                  1 - buys * alive / (alive + stopped), 2e-4);
    }
  }
}

TEST_F(LogFeatures, AnEventOnTheDateFeedsTheFeaturesAndNotTheLabel) {
  Purchases purchases = MakePurchases(40, 152, 1);
  // The last two labelled dates are days 90 and 120.
  purchases.insert(purchases.end(),
                   {{90, 90, 100}, {91, 60, 100}, {91, 120, 100}, {92, 60, 100}, {92, 121, 100}});
  const Table rows = Features(PurchasesCsv(purchases));
  std::map<std::string, std::string> seen;
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (rows.columns[1].Text(row) != FormatDay(kFirstTestDay + 90)) continue;
    seen[rows.columns[0].Text(row)] =
        rows.Get("orders in 30 days").Text(row) + rows.Get("churned").Text(row);
  }
  EXPECT_EQ(seen["C1090"], "11");
  EXPECT_EQ(seen["C1091"], "00");
  EXPECT_EQ(seen["C1092"], "01");
}

TEST_F(LogFeatures, LinesOfOneOrderCountOnceAtTheirQuantityTimesTheirPrice) {
  const Purchases purchases = MakePurchases(60, 200, 2);
  const Table whole = Features(PurchasesCsv(purchases));
  const Table lines =
      Features(PurchasesCsv(purchases, "InvoiceNo,CustomerID,InvoiceDate,UnitPrice,Quantity",
                            [](const Purchase& one, size_t i) {
                              const int sign = one.cents < 0 ? -1 : 1;
                              const std::string order =
                                  fmt::format("{},{},{}", 5000 + i, one.Id(), one.Date());
                              return fmt::format("{0},{1:.2f},{2}\n{0},0.01,{3}", order,
                                                 (std::abs(one.cents) - 1) / 100.0, sign, sign);
                            }));
  for (const char* name : {"orders in 90 days", "spend in 90 days", "average spend per order",
                           "order refunds in 365 days"})
    EXPECT_EQ(Cells(lines.Get(name)), Cells(whole.Get(name))) << name;
}

TEST_F(LogFeatures, TheirNumberIsCapped) {
  Files files;
  for (const std::string name : {"orders", "visits", "calls", "tickets"})
    files.emplace_back(name + ".csv", PurchasesCsv(MakePurchases(40, 200, name.size())));
  const Texts names = ColumnNames(Features(Write(files)));
  EXPECT_LE(names.size(), 80 + 3);
  EXPECT_THAT(names, Contains("tickets in 30 days"));
}

TEST(Horizons, MonthsKeepTheEndOfTheMonth) {
  const Day may_31 = kFirstTestDay + 150;
  EXPECT_EQ(FormatDay(Horizon::Parse("3m").Before(may_31, 1)), "2023-02-28");
  EXPECT_EQ(FormatDay(Horizon::Parse("3m").Before(may_31 + 30, 1)), "2023-03-31");
  EXPECT_EQ(FormatDay(Horizon::Parse("3 months").Before(may_31 - 1, 2)), "2022-11-30");
  EXPECT_EQ(Horizon::Parse("12W").Days(), 84);
  for (const char* text : {"90", "0d", "-3m", "1.5m", "11y", "99999999999d", ""})
    EXPECT_THAT(Refusal([&] { Horizon::Parse(text); }), HasSubstr("90d, 12w or 3m"));
}

TEST(BgNbdFit, FindsTheParametersOfSimulatedCustomers) {
  // Rates are exponential with a mean of one in 50 days, and the chance of stopping is Beta(1, 4).
  std::vector<BuyingRecord> customers;
  for (size_t i = 0; i < 20'000; ++i) {
    Dice dice(i);
    const double rate = -std::log(dice.Uniform()) / 50;
    const double stops = 1 - std::pow(dice.Uniform(), 0.25);
    BuyingRecord& record = customers.emplace_back(BuyingRecord{0, 0, 300 + dice.Below(300)});
    for (double time = 0; (time -= std::log(dice.Uniform()) / rate) < record.watched;) {
      record = {record.repeats + 1, static_cast<int>(std::lround(time)), record.watched};
      if (dice.Uniform() < stops) break;
    }
  }
  const BgNbd fit = FitBgNbd(customers);
  EXPECT_NEAR(fit.r, 1, 0.05);
  EXPECT_NEAR(fit.alpha, 50, 3);
  EXPECT_NEAR(fit.a, 1, 0.15);
  EXPECT_NEAR(fit.b, 4, 0.7);
}

}  // namespace
}  // namespace churnlab

#include <fmt/format.h>

#include "data/table/columns.h"
#include "events/logs.h"
#include "support/sources.h"

namespace churnlab {
namespace {

class MessyLogs : public LogTest {
 protected:
  static constexpr int kDays = 240;

  // With the time written by `time`, from seconds since 1970.
  [[nodiscard]] std::string Timed(const std::function<std::string(double, size_t)>& time) const {
    return PurchasesCsv(
        purchases_, "customer_id,date,amount,items,channel", [&](const Purchase& one, size_t i) {
          const double seconds =
              (kFirstTestDay + one.day) * kSecondsPerDay + static_cast<double>(i * 7919 % 86400);
          return fmt::format("{},{},{},{},{}", one.Id(), time(seconds, i), one.Amount(), one.items,
                             one.channel);
        });
  }

  Purchases purchases_ = MakePurchases(400, kDays, 5);
  std::string csv_ = PurchasesCsv(purchases_);
  Texts clean_ = Lines(Features(csv_));
};

TEST_F(MessyLogs, OrderAndRepeatedRowsChangeNothing) {
  EXPECT_THAT(context_.warnings(), IsEmpty());
  Purchases messy(purchases_.rbegin(), purchases_.rend());
  messy.insert(messy.end(), purchases_.begin(), purchases_.begin() + 100);
  EXPECT_EQ(Lines(Features(PurchasesCsv(messy))), clean_);
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("100 rows that repeat")));
}

TEST_F(MessyLogs, TimesMayBeWrittenInAnyWay) {
  for (const char* pattern : {"%Y%m%d", "%d/%m/%Y", "%-m/%-d/%y %-I:%M %p", "%d %b %Y %H:%M:%S",
                              "%Y%m%d%H%M%S", "%Y-%m-%dT%H:%M:%S+09:00"})
    EXPECT_EQ(
        Lines(Features(Timed([&](double time, size_t) { return FormatDate(time, pattern); }))),
        clean_)
        << pattern;
  for (const char* unit : {"", "000", "000000", "000000000", ".25"})
    EXPECT_EQ(
        Lines(Features(Timed([&](double time, size_t) { return FormatNumber(time) + unit; }))),
        clean_)
        << unit;
  const std::string zones = Timed([](double time, size_t i) {
    const std::array<std::pair<const char*, double>, 3> offsets = {
        {{"Z", 0}, {"+05:30", 5.5}, {" -0800", -8}}};
    return FormatDate(time + 3600 * offsets[i % 3].second, "%Y-%m-%dT%H:%M:%S") +
           offsets[i % 3].first;
  });
  EXPECT_EQ(Lines(Features(zones)), clean_);
}

TEST_F(MessyLogs, TheOrderOfDayAndMonthComesFromTheWholeOfALongLog) {
  Purchases many;
  for (int i = 0; i < 30'000; ++i)
    many.push_back({i % 900, i < 25'000 ? i / 2500 : 10 + i % 170, 100 + i});
  const auto american = [](const Purchase& one, size_t) {
    return fmt::format("{},{},{},1,web", one.Id(),
                       FormatDate((kFirstTestDay + one.day) * kSecondsPerDay, "%m/%d/%Y"),
                       one.Amount());
  };
  const std::string header = "customer_id,date,amount,items,channel";
  EXPECT_EQ(Lines(Features(PurchasesCsv(many, header, american))),
            Lines(Features(PurchasesCsv(many))));
  many.resize(25'000);
  EXPECT_THAT(Refusal([&] { Features(PurchasesCsv(many, header, american)); }),
              HasSubstr("--date-order"));
}

TEST_F(MessyLogs, StrayDatesAndGuestsAreLeftOut) {
  std::string strays;
  for (const char* date :
       {"1970-01-01", "1970-01-20", "2099-12-31", "2032-05-01", "2024-01-15", "", "n/a", "0"})
    strays += fmt::format("C1003,{},9.99,1,web\n", date);
  for (int i = 0; i < 400; ++i)
    strays += fmt::format("{},{},{}.50,1,web\n", Texts{"", "Walk-in 01", "NULL", "0"}[i % 4],
                          FormatDay(kFirstTestDay + i / 2), i);
  EXPECT_EQ(Lines(Features(csv_ + strays)), clean_);
  EXPECT_THAT(context_.warnings(),
              ElementsAre(HasSubstr("8 rows whose time"), HasSubstr("400 rows with no customer")));
}

TEST_F(MessyLogs, AHeaderIsNotNeeded) {
  const Table named = Features(csv_);
  const Table bare = Features(PurchasesCsv(purchases_, ""));
  EXPECT_EQ(bare.columns[0].spec.name, "column_1");
  for (const char* name : {"as_of", "spend in 90 days", "app orders in 90 days", "churned"})
    EXPECT_EQ(Cells(bare.Get(name)), Cells(named.Get(name))) << name;
  const Table padded = Features(PurchasesCsv(purchases_, "", [](const Purchase& one, size_t) {
    return fmt::format(" {} {} {:>8}", one.Id(), one.Date(), one.Amount());
  }));
  EXPECT_EQ(Cells(padded.Get("spend in 90 days")), Cells(named.Get("spend in 90 days")));
}

TEST_F(MessyLogs, ColumnsJoinedFromTodayAreNotUsed) {
  const auto line = [](const Purchase& one, size_t i) {
    return fmt::format("{},2020-01-{:02},{},{},{},{},{},{},{},{}", one.Id(), 1 + one.customer % 28,
                       FormatDay(kFirstTestDay + one.day + 3), one.Date(), one.customer * 3,
                       one.customer % 2 == 0 ? "gold" : "basic", i % 9, one.Amount(), one.items,
                       one.channel);
  };
  EXPECT_EQ(
      Lines(Features(PurchasesCsv(
          purchases_,
          "customer_id,signup,shipped,date,total_spend,type,days_to_next,amount,items,channel",
          line))),
      clean_);
}

TEST_F(MessyLogs, AnIncompleteEndIsNotTakenForChurn) {
  Purchases steady;
  for (int i = 0; i < 9600; ++i) steady.push_back({i % 300, i / 40, 100 + i});
  Features(PurchasesCsv(steady));
  // The last day may be cut short, so it is in no label.
  EXPECT_THAT(Texts(summary_.as_of.end() - 2, summary_.as_of.end()),
              ElementsAre("2023-07-28", "2023-08-28"));
  EXPECT_THAT(context_.warnings(), IsEmpty());
  std::erase_if(steady, [](const Purchase& one) { return one.day >= 212 && one.cents % 3 != 0; });
  Features(PurchasesCsv(steady));
  EXPECT_EQ(summary_.as_of.back(), "2023-07-31");
  EXPECT_THAT(context_.warnings(),
              ElementsAre(HasSubstr("far fewer events than usual after 2023-07-31")));
}

TEST_F(MessyLogs, AMonthIsKnownOnlyAtItsEnd) {
  std::string months = "customer_id,month,amount\nC1,2022-12,5\n";
  for (int i = 0; i < 1230; ++i)
    months += fmt::format("C{},{}-{:02},{}\n", i * 7 % 150, 2023 + i / 1200, 1 + i / 100 % 12, i);
  Features(Write({{"orders.csv", months}}, "3m"));
  EXPECT_THAT(summary_.as_of, ElementsAre("2023-03-31", "2023-06-30", "2023-09-30", "2023-12-31"));
}

TEST_F(MessyLogs, TheLogThatEndsFirstSaysWhenTodayIs) {
  Purchases tickets = purchases_;
  std::erase_if(tickets, [](const Purchase& one) { return one.day > 200; });
  tickets.push_back({999, 200, 5});
  Features(Write({{"orders.csv", csv_}, {"tickets.csv", PurchasesCsv(tickets)}}));
  EXPECT_EQ(summary_.as_of.back(), FormatDay(kFirstTestDay + 200));
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("tickets.csv ends on")));
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("left out 1 customer whom")));
}

TEST_F(MessyLogs, IdentifiersMatchWithoutTheirZerosOrAreRefused) {
  const auto numbered = [&](const char* form) {
    return PurchasesCsv(purchases_, "customer_id,date", [&](const Purchase& one, size_t) {
      return fmt::format(fmt::runtime(form), one.customer + 1) + ',' + one.Date();
    });
  };
  const auto beside = [&](const char* form) {
    return Lines(
        Features(Write({{"visits.csv", numbered("{:05}")}, {"calls.csv", numbered(form)}})));
  };
  EXPECT_EQ(beside("{}.0"), beside("{:05}"));
  EXPECT_THAT(Refusal([&] { beside("K-{}"); }), HasSubstr("almost no customer in common"));
}

TEST_F(MessyLogs, WorkbooksAndDatabasesGiveTheSameRows) {
  const Table orders = ReadText(csv_);
  WriteTable(orders, scratch_.Path("book.xlsx"));
  RunSqlite(scratch_.Path("shop.db"), ToSql(orders) +
                                          "; ALTER TABLE customers RENAME TO orders; CREATE TABLE "
                                          "people AS SELECT DISTINCT customer_id FROM orders");
  WriteTable(ReadTable(scratch_.Path("shop.db"), {.query = "SELECT * FROM people"}, context_),
             scratch_.Path("people.csv"));
  ASSERT_EQ(RunShell(scratch_, "churnlab features orders.csv --horizon 30d -o expected.csv").status,
            0);
  for (const std::string inputs : {"book.xlsx", "shop.db --events orders", "shop.db#orders",
                                   "people.csv --events 'shop.db#SELECT * FROM orders'",
                                   "orders.csv --events shop.db#people", "- <orders.csv"}) {
    const ShellResult run =
        RunShell(scratch_, "churnlab features " + inputs + " --horizon 30d -o made.csv");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(scratch_.Read("made.csv") == scratch_.Read("expected.csv")) << inputs;
  }
  EXPECT_THAT(
      RunShell(scratch_,
               "churnlab features people.csv --events book.xlsx#Sheet1 --horizon 30d -o book.xlsx")
          .err,
      HasSubstr("input"));
  EXPECT_THAT(
      RunShell(scratch_, "churnlab features book.xlsx --events book.xlsx --horizon 30d -o made.csv")
          .err,
      HasSubstr("given twice"));
}

TEST_F(MessyLogs, WithoutAHorizonOneIsSuggested) {
  for (const std::string command :
       {"analyze orders.csv", "train orders.csv -o m", "features orders.csv -o f.csv"}) {
    const ShellResult run = RunShell(scratch_, "churnlab " + command);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("--horizon 30d")) << command;
  }
  // The status is an order's, and says nothing of who left.
  const Table with_status = ReadText(
      PurchasesCsv(purchases_, "customer_id,date,status", [](const Purchase& one, size_t i) {
        return one.Id() + ',' + one.Date() + (i % 7 == 0 ? ",cancelled" : ",delivered");
      }));
  EXPECT_THAT(Refusal([&] { Train(with_status, {}, {}, context_); }), HasSubstr("--horizon"));
}

}  // namespace
}  // namespace churnlab

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "synth/drawing.h"

namespace churnlab {
namespace {

constexpr double kDay = 86'400;

using RulesTest = DrawingTest;

TEST_F(RulesTest, ExactFormulasHoldInEveryRow) {
  const Synthesizer fitted =
      Fit(MakeCsv("limit,debt,free,used_percent,units,price,bill", 800, [](size_t, Dice& dice) {
        const int limit = 1000 + dice.Below(9000);
        const int debt = dice.Below(900);
        const int units = 1 + dice.Below(60);
        const double price = 1 + dice.Below(5000) / 100.0;
        return fmt::format("{},{},{},{:.2f},{},{:.2f},{:.2f}", limit, debt, limit - debt,
                           100.0 * debt / limit, units, price, units * price);
      }));
  EXPECT_THAT(fitted.summary().relations, Contains(R"("bill" = "units" × "price".)"));
  const Table drawn = Draw(fitted);
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  for (size_t row = 0; row < drawn.rows(); ++row) {
    ASSERT_EQ(at("free", row), at("limit", row) - at("debt", row));
    ASSERT_NEAR(at("used_percent", row), 100 * at("debt", row) / at("limit", row), 0.00501);
    ASSERT_NEAR(at("bill", row), at("units", row) * at("price", row), 0.00501);
  }
}

TEST_F(RulesTest, ATotalOfManyPartsIsFound) {
  const Table drawn = Draw(Fit(MakeCsv("a,b,c,d,total", 500, [](size_t, Dice& dice) {
    const std::array parts = {dice.Below(300), dice.Below(200), dice.Below(90), dice.Below(50)};
    return fmt::format("{},{},{},{},{}", parts[0], parts[1], parts[2], parts[3],
                       parts[0] + parts[1] + parts[2] - parts[3]);
  })));
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return at("total", i) != at("a", i) + at("b", i) + at("c", i) - at("d", i);
                  }),
            0);
}

TEST_F(RulesTest, ANearProductStaysNear) {
  const Synthesizer fitted = Fit(MakeCsv("months,fee,paid", 800, [](size_t, Dice& dice) {
    const int months = 1 + dice.Below(72);
    const double fee = 20 + dice.Below(9000) / 100.0;
    return fmt::format("{},{:.2f},{:.2f}", months, fee,
                       months * fee * (0.97 + 0.06 * dice.Uniform()));
  }));
  EXPECT_THAT(fitted.summary().relations, Contains(HasSubstr("is nearly in proportion to")));
  const Table drawn = Draw(fitted);
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return std::abs(at("paid", i) / at("months", i) / at("fee", i) - 1) > 0.035;
                  }),
            0);
}

TEST_F(RulesTest, RecodingsImpliedLevelsAndOrdersHoldInEveryRow) {
  const Synthesizer fitted =
      Fit(MakeCsv("school,years,line,router,start,end", 900, [](size_t, Dice& dice) {
        const int school = dice.Below(6);
        const int line = dice.Below(3);
        const int router = line == 0 ? 0 : 1 + dice.Below(2);
        const int start = 1 + dice.Below(28);
        const int end = start + dice.Below(32 - start);
        return fmt::format("s{},{},l{},r{},2023-03-{:02},2023-03-{:02}", school, 8 + 2 * school,
                           line, router, start, end);
      }));
  EXPECT_THAT(fitted.summary().relations,
              AllOf(Contains(R"("years" follows from "school".)"),
                    Contains(R"("start" is never after "end".)"),
                    Contains(R"(Where "line" is "l0", "router" is "r0".)")));
  const Table drawn = Draw(fitted);
  for (size_t row = 0; row < drawn.rows(); ++row) {
    ASSERT_EQ(drawn.Get("years").numbers[row],
              8 + 2 * (drawn.Get("school").Text(row).back() - '0'));
    ASSERT_EQ(drawn.Get("line").Text(row) == "l0", drawn.Get("router").Text(row) == "r0");
    ASSERT_LE(drawn.Get("start").numbers[row], drawn.Get("end").numbers[row]);
  }
  EXPECT_GT(Count(drawn,
                  [&](size_t i) {
                    return drawn.Get("end").numbers[i] > drawn.Get("start").numbers[i] + 3 * kDay;
                  }),
            300);
}

TEST_F(RulesTest, BandsOfNumbersAndDatesHoldInEveryRow) {
  const Synthesizer fitted =
      Fit(MakeCsv("age,band,joined,year", 900,
                  [](size_t, Dice& dice) {
                    const int age = 18 + dice.Below(70);
                    const int year = 2018 + dice.Below(5);
                    const int month = 1 + dice.Below(12);
                    return fmt::format("{},b{},{}-{:02}-{:02},{}", age, age / 20, year, month,
                                       1 + dice.Below(28), year);
                  }),
          500);
  EXPECT_THAT(fitted.summary().relations, Contains(R"("band" follows from "age".)"));
  const Table drawn = Draw(fitted);
  for (size_t row = 0; row < drawn.rows(); ++row) {
    ASSERT_EQ(drawn.Get("band").Text(row).back() - '0',
              static_cast<int>(drawn.Get("age").numbers[row]) / 20);
    ASSERT_EQ(drawn.Get("joined").Text(row).substr(0, 4), drawn.Get("year").Text(row));
  }
}

TEST_F(RulesTest, RoundedPartsStillAddUp) {
  const Table drawn = Draw(Fit(MakeCsv("net,vat,gross", 600, [](size_t, Dice& dice) {
    const int net = 1000 + dice.Below(90'000);
    const int vat = (net + 2) / 5;
    return fmt::format("{:.2f},{:.2f},{:.2f}", net / 100.0, vat / 100.0, (net + vat) / 100.0);
  })));
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return std::abs(at("net", i) + at("vat", i) - at("gross", i)) > 1e-6;
                  }),
            0);
}

TEST_F(RulesTest, AColumnFollowsFromEachOfTwoOthers) {
  for (const int per_region : {3, 30}) {
    const Table drawn = Draw(Fit(MakeCsv("city,agent,region", 3000, [&](size_t, Dice& dice) {
      const int region = dice.Below(5);
      const int city = dice.Below(per_region);
      return fmt::format("c{}-{},a{}-{},r{}", region, city, region, dice.Below(per_region), region);
    })));
    const auto region = [&](const char* name, size_t row) { return drawn.Get(name).Text(row)[1]; };
    EXPECT_EQ(Count(drawn,
                    [&](size_t i) {
                      return region("city", i) != region("region", i) ||
                             region("agent", i) != region("region", i);
                    }),
              0)
        << per_region;
  }
}

TEST_F(RulesTest, ColumnsAreZeroTogetherAndOftenEqual) {
  const Table drawn =
      Draw(Fit(MakeCsv("visits,seconds,due,paid", 1000,
                       [](size_t, Dice& dice) {
                         const int visits = dice.Below(3) == 0 ? 0 : 1 + dice.Below(50);
                         const int seconds = visits == 0 ? 0 : 1 + dice.Below(5000);
                         const int due = 100 + dice.Below(9000);
                         return fmt::format("{},{},{},{}", visits, seconds, due,
                                            dice.Below(2) == 0 ? due : 100 + dice.Below(9000));
                       }),
               600));
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(
      Count(drawn, [&](size_t i) { return (at("visits", i) == 0) != (at("seconds", i) == 0); }), 0);
  EXPECT_NEAR(Count(drawn, [&](size_t i) { return at("visits", i) == 0; }), 500, 120);
  EXPECT_NEAR(Count(drawn, [&](size_t i) { return at("due", i) == at("paid", i); }), 750, 120);
}

TEST_F(RulesTest, UnrelatedColumnsHaveNone) {
  for (const size_t rows : {30, 200, 3000}) {
    const std::string csv = MakeCsv("a,b,c,d,e,f,g", rows, [](size_t, Dice& dice) {
      return fmt::format("{:.3f},{:.1f},{},{},v{},w{},{}", dice.Normal(), std::exp(dice.Normal()),
                         dice.Below(40), dice.Below(3), dice.Below(12), dice.Below(4),
                         dice.Below(2) * dice.Below(30));
    });
    EXPECT_THAT(Fit(csv, 1).summary().relations, IsEmpty()) << rows;
  }
}

}  // namespace
}  // namespace churnlab

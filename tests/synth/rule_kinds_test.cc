#include <cmath>

#include "synth/drawing.h"

namespace churnlab {
namespace {

using RuleKinds = DrawingTest;

TEST_F(RuleKinds, EachPlanKeepsItsOwnFormula) {
  const auto bill = [](int plan, double minutes) {
    return plan == 0 ? 5 + 0.25 * minutes : plan == 1 ? 20 + 0.1 * minutes : 60;
  };
  const Synthesizer fitted = Fit(MakeCsv("plan,minutes,bill", 900, [&](size_t, Dice& dice) {
    const int plan = dice.Below(3);
    const int minutes = dice.Below(600);
    return fmt::format("p{},{},{:.2f}", plan, minutes, bill(plan, minutes));
  }));
  EXPECT_THAT(fitted.summary().relations,
              Contains(HasSubstr(R"(0.25 × "minutes" + 5 where "plan" is "p0")")));
  const Table drawn = Draw(fitted);
  for (size_t i = 0; i < drawn.rows(); ++i)
    ASSERT_NEAR(drawn.Get("bill").numbers[i],
                bill(drawn.Get("plan").Text(i)[1] - '0', drawn.Get("minutes").numbers[i]), 1e-6);
}

TEST_F(RuleKinds, ProductsAreRoundedAsTheRealOnesAre) {
  const Table drawn =
      Draw(Fit(MakeCsv("spend,points,units,price,charge", 900, [](size_t, Dice& dice) {
        const int cents = 100 + dice.Below(90'000);
        const int units = 1 + dice.Below(40);
        const int price = 100 + dice.Below(2000);
        return fmt::format("{:.2f},{},{},{:.2f},{}", cents / 100.0, cents / 1000, units,
                           price / 100.0, (units * price + 499) / 500 * 5);
      })));
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  for (size_t i = 0; i < drawn.rows(); ++i) {
    ASSERT_EQ(at("points", i), std::floor(at("spend", i) / 10 + 1e-9));
    ASSERT_EQ(at("charge", i), 5 * std::ceil(at("units", i) * at("price", i) / 5 - 1e-9));
  }
}

TEST_F(RuleKinds, DatesKeepTheirAnniversariesCountsAndWeekdays) {
  const double today = DayNumber(1500);
  const Table drawn =
      Draw(Fit(MakeCsv("start,term,end,renewal,tenure,visit,day", 900, [&](size_t, Dice& dice) {
        const double start = DayNumber(dice.Below(1400));
        const int term = 1 + dice.Below(36);
        const int visit = dice.Below(700);
        const double tenure = WholeMonthsBetween(start, today);
        return fmt::format("{},{},{},{},{},{},d{}", FormatIsoDate(start), term,
                           FormatIsoDate(AddMonths(start, term)),
                           FormatIsoDate(AddMonths(start, 12 * (1 + std::floor(tenure / 12)))),
                           tenure, FormatIsoDate(DayNumber(visit)), visit % 7);
      })));
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(
      Count(drawn,
            [&](size_t i) { return at("end", i) != AddMonths(at("start", i), at("term", i)); }),
      0);
  EXPECT_EQ(
      Count(drawn,
            [&](size_t i) { return at("tenure", i) != WholeMonthsBetween(at("start", i), today); }),
      0);
  EXPECT_GT(ShareWhere(drawn,
                       [&](size_t i) {
                         return drawn.Get("renewal").Text(i).substr(4) ==
                                drawn.Get("start").Text(i).substr(4);
                       }),
            0.99);
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return std::lround((at("visit", i) - DayNumber(0)) / kSecondsPerDay) % 7 !=
                           drawn.Get("day").Text(i)[1] - '0';
                  }),
            0);
}

TEST_F(RuleKinds, WorkingDaysStayWorkingDays) {
  const Table drawn = Draw(Fit(MakeCsv("signed,n", 900, [&](size_t, Dice& dice) {
    const int week = dice.Below(300);
    const int day = 7 * week + 5 + dice.Below(5);
    return fmt::format("{},{}", FormatIsoDate(DayNumber(day)), dice.Below(4));
  })));
  EXPECT_EQ(
      Count(drawn,
            [&](size_t i) { return FormatDate(drawn.Get("signed").numbers[i], "%a")[0] == 'S'; }),
      0);
}

TEST_F(RuleKinds, APriceListABlankRangeAndALimitHold) {
  const auto price = [](int plan, int term) {
    return 11 + 37 * plan + (plan * 7 + term * term * 5) % 31;
  };
  const Synthesizer fitted =
      Fit(MakeCsv("plan,term,price,age,guardian,limit,balance", 1500, [&](size_t, Dice& dice) {
        const int plan = dice.Below(6);
        const int term = dice.Below(5);
        const int age = 10 + dice.Below(50);
        const int limit = 1000 + dice.Below(20'000);
        return fmt::format("p{},t{},{},{},{},{},{:.0f}", plan, term, price(plan, term), age,
                           age < 18 ? "parent" : "", limit, limit * std::sqrt(dice.Uniform()));
      }));
  EXPECT_THAT(fitted.summary().relations,
              AllOf(Contains(R"("price" follows from "plan" and "term".)"),
                    Contains(HasSubstr(R"("guardian" is blank just where "age" is above 17.5)")),
                    Contains(R"("balance" is a share of "limit".)")));
  const Table drawn = Draw(fitted);
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  for (size_t i = 0; i < drawn.rows(); ++i) {
    ASSERT_EQ(at("price", i),
              price(drawn.Get("plan").Text(i)[1] - '0', drawn.Get("term").Text(i)[1] - '0'));
    ASSERT_EQ(drawn.Get("guardian").IsMissing(i), at("age", i) >= 18);
    ASSERT_LE(at("balance", i), at("limit", i));
  }
}

TEST_F(RuleKinds, ExceptionsAndRoundSumsComeAtTheirRealRates) {
  const Table drawn = Draw(
      Fit(MakeCsv("a,b,c,total,low,high,paid", 3000,
                  [](size_t row, Dice& dice) {
                    const std::array parts = {dice.Below(300), dice.Below(200), dice.Below(90)};
                    const int low = dice.Below(3000);
                    const int high = row % 33 == 0 ? low - 700 - dice.Below(300)
                                                   : low + dice.Below(60) * dice.Below(60);
                    const int paid =
                        row % 5 < 2 ? 100 * (1 + dice.Below(900)) : 1 + 2 * dice.Below(45'000);
                    return fmt::format(
                        "{},{},{},{},{},{},{}", parts[0], parts[1], parts[2],
                        row % 25 == 1 ? dice.Below(900) : 2 * parts[0] + parts[1] + parts[2], low,
                        high, paid);
                  }),
          500),
      {.rows = 4000});
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_NEAR(ShareWhere(drawn,
                         [&](size_t i) {
                           return at("total", i) != 2 * at("a", i) + at("b", i) + at("c", i);
                         }),
              0.04, 0.02);
  EXPECT_NEAR(ShareWhere(drawn, [&](size_t i) { return at("low", i) > at("high", i); }), 0.03,
              0.015);
  EXPECT_NEAR(ShareWhere(drawn, [&](size_t i) { return std::fmod(at("paid", i), 100) == 0; }), 0.4,
              0.05);
}

TEST_F(RuleKinds, APriceWithAnOutcomeOfItsOwnKeepsIt) {
  const auto line = [](size_t /*row*/, Dice& dice) {
    const int fee = 20 + dice.Below(60);
    return fmt::format("{},{},{}", fee, dice.Below(1000),
                       dice.Uniform() < (fee == 49 ? 0.9 : 0.1) ? 1 : 0);
  };
  const Table drawn =
      Draw(Fit(MakeCsv("fee,usage,left", 3000, line), 1500, {.target = "left"}), {.rows = 6000});
  const auto at_49 = [&](size_t row) { return drawn.Get("fee").numbers[row] == 49; };
  const auto left = [&](size_t row) { return at_49(row) && drawn.Get("left").Text(row) == "1"; };
  EXPECT_GT(ShareWhere(drawn, left) / ShareWhere(drawn, at_49), 0.65);
}

TEST_F(RuleKinds, TimesOfDayAreLearntAndKeepTheirOrder) {
  const Synthesizer fitted = Fit(MakeCsv("plan,rang,hung_up", 600, [](size_t row, Dice& dice) {
    const double rang = 9 * 3600 + dice.Below(8 * 3600);
    return fmt::format("{},{},{}", row % 2 == 0 ? "basic" : "max", FormatDate(rang, "%H:%M:%S"),
                       FormatDate(rang + 5 + dice.Below(900), "%H:%M:%S"));
  }));
  EXPECT_THAT(fitted.summary().relations, Each(Not(HasSubstr("day"))));
  const Table drawn = Draw(fitted);
  const Texts& rang = drawn.Get("rang").texts;
  EXPECT_THAT(rang, Each(AllOf(testing::Ge("09:00:00"), testing::Lt("17:00:00"))));
  EXPECT_EQ(Count(drawn, [&](size_t row) { return rang.at(row) < drawn.Get("hung_up").Text(row); }),
            drawn.rows());
}

TEST_F(RuleKinds, ARateOfAFewCustomersIsNotPublished) {
  for (const size_t holders : {4, 8}) {
    const Synthesizer fitted =
        Fit(MakeCsv("customer_id,units,amount", 500,
                    [&](size_t row, Dice& dice) {
                      const int units = 1 + dice.Below(400);
                      return fmt::format("K{},{},{:.2f}", row < 392 ? row % holders : row, units,
                                         units * (row < 392 ? 3.37 : 4 + 5 * dice.Uniform()));
                    }),
            1, {.id = "customer_id"});
    EXPECT_THAT(fitted.summary().relations,
                Contains(HasSubstr("often equals")).Times(holders == 4 ? 0 : 1));
  }
}

class DeclaredRules : public DrawingTest {
 protected:
  // One row in ten breaks each rule.
  std::string csv_ = MakeCsv("net fee,tax,total,low,high,twin", 400, [](size_t row, Dice& dice) {
    const int net = 10 + dice.Below(500);
    const int tax = dice.Below(50);
    const int low = dice.Below(100);
    return fmt::format("{},{},{},{},{},{}", net, tax, net + tax + (row % 10 == 0 ? 3 : 0), low,
                       low - 5 + dice.Below(50), 2 * tax);
  });
};

TEST_F(DeclaredRules, HoldInEveryRowAndOthersCanBeSwitchedOff) {
  const Synthesizer fitted =
      Fit(csv_, 200, {},
          {.rules = {R"(total = net fee + "tax")", "high >= low"}, .no_rules = {"tax,twin"}});
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("is broken by 40 real rows")));
  const Table drawn = Draw(fitted);
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return at("total", i) != at("net fee", i) + at("tax", i) ||
                           at("low", i) > at("high", i);
                  }),
            0);
  EXPECT_THAT(fitted.summary().relations,
              Not(Contains(AllOf(HasSubstr("\"tax\""), HasSubstr("\"twin\"")))));
  EXPECT_THAT(Fit(csv_, 1).summary().relations,
              Contains(AllOf(HasSubstr("\"tax\""), HasSubstr("\"twin\""))));
}

TEST_F(DeclaredRules, AreRefusedWithTheCause) {
  for (const auto& [rule, cause] : std::vector<std::pair<std::string, std::string>>{
           {"totl = tax", "does not start with a column"},
           {"total ~ tax", "after the column comes"},
           {"total = tax * low + high", "must stand alone"},
           {"total = tax / 0", "divides by 0"},
           {"total = total + 1", "both sides"},
           {"low > high", "fewer than half"},
           {"low < high tax", "cannot follow"}}) {
    const GeneratorOptions options{.rules = {rule}};
    EXPECT_THAT(Refusal([&] { Fit(csv_, 1, {}, options); }), HasSubstr(cause)) << rule;
  }
  EXPECT_THAT(Refusal([&] { Fit(csv_, 1, {}, {.generator = "smote", .no_rules = {"tax"}}); }),
              HasSubstr("keeps no rules"));
}

}  // namespace
}  // namespace churnlab

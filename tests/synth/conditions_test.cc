#include <cmath>
#include <numeric>

#include "synth/drawing.h"

namespace churnlab {
namespace {

class WhereTest : public DrawingTest {
 protected:
  Synthesizer FitShops() {
    return Fit(MakeCsv("id,channel,visits,joined,left", 1000,
                       [](size_t row, Dice& dice) {
                         const char* channel = row == 0        ? "founder"
                                               : row % 50 == 1 ? "kiosk"
                                               : row % 2 == 0  ? "web"
                                                               : "";
                         return fmt::format("c{},{},{},{:02}/03/2023,{}", row, channel,
                                            dice.Below(5), 1 + dice.Below(28),
                                            dice.Below(4) == 0 ? "yes" : "no");
                       }),
               300, {.target = "left"});
  }
};

TEST_F(WhereTest, GivesExactlyTheRowsAskedFor) {
  const Synthesizer fitted = FitShops();
  const Table rare = Draw(fitted, {.rows = 150, .where = {{"channel", "kiosk"}, {"left", "yes"}}});
  EXPECT_THAT(Cells(rare.Get("channel")), AllOf(testing::SizeIs(150), Each("kiosk")));
  EXPECT_THAT(Cells(rare.Get("left")), Each("yes"));
  EXPECT_EQ(rare.Get("id").Text(149), "SYN-000150");
  const Table dated = Draw(
      fitted, {.rows = 20, .where = {{"joined", "2023-03-09"}, {"visits", "2"}, {"channel", ""}}});
  EXPECT_THAT(Lines(dated), testing::SizeIs(21));
  EXPECT_THAT(Cells(dated.Get("joined")), Each("09/03/2023"));
  EXPECT_THAT(Cells(Draw(fitted, {.rows = 3, .where = {{"joined", "09/03/2023"}}}).Get("joined")),
              Each("09/03/2023"));
  EXPECT_THAT(Cells(dated.Get("visits")), Each("2"));
  EXPECT_THAT(Cells(dated.Get("channel")), Each(""));
}

TEST_F(WhereTest, RefusesWhatNoRowCanHold) {
  const Synthesizer fitted = FitShops();
  const auto refusal = [&](std::vector<Given> where) {
    return Refusal([&] { Draw(fitted, {.rows = 1'000'000, .where = std::move(where)}); });
  };
  EXPECT_THAT(refusal({{"channel", "post"}}), AllOf(HasSubstr("\"post\""), HasSubstr("\"kiosk\"")));
  EXPECT_THAT(refusal({{"chanel", "web"}}), HasSubstr("\"chanel\""));
  EXPECT_THAT(refusal({{"id", "c1"}}), HasSubstr("identifiers"));
  EXPECT_THAT(refusal({{"visits", "many"}}), HasSubstr("a number"));
  EXPECT_THAT(refusal({{"visits", "1"}, {"visits", "2"}}), HasSubstr("two different values"));
  EXPECT_THAT(refusal({{"visits", "77"}}), HasSubstr("No row can meet"));
  EXPECT_THAT(refusal({{"joined", "2024-01-01.."}}), HasSubstr("to 28/03/2023"));
  EXPECT_THAT(refusal({{"visits", "3..1"}}), HasSubstr("ends before it starts"));
  EXPECT_THAT(refusal({{"channel", "founder"}}), HasSubstr("no level \"founder\""));
}

TEST_F(WhereTest, TheOtherColumnsAndTheLabelFollowTheCondition) {
  const Synthesizer fitted =
      Fit(MakeCsv("x,y,tier,left", 3000,
                  [](size_t, Dice& dice) {
                    const double x = dice.Normal();
                    const bool gold = dice.Below(25) == 0;
                    const double y = x + 0.7 * dice.Normal() + (gold ? 3 : 0);
                    return fmt::format("{:.3f},{:.3f},{},{}", x, y, gold ? "gold" : "plain",
                                       dice.Uniform() < (gold    ? 0.9
                                                         : x > 1 ? 0.6
                                                                 : 0.1)
                                           ? "yes"
                                           : "no");
                  }),
          3000, {.target = "left", .keep = {"x", "y", "tier"}});
  const auto mean_y = [](const Table& table) {
    return std::reduce(table.Get("y").numbers.begin(), table.Get("y").numbers.end()) /
           static_cast<double>(table.rows());
  };
  const auto leavers = [](const Table& table) {
    return ShareWhere(table, [&](size_t i) { return table.Get("left").Text(i) == "yes"; });
  };
  // Without a condition these would be 0.12 and 0.21.
  const Table gold = Draw(fitted, {.rows = 1000, .where = {{"tier", "gold"}}});
  EXPECT_NEAR(mean_y(gold), 3, 0.6);
  EXPECT_NEAR(leavers(gold), 0.9, 0.15);
  const Table high = Draw(fitted, {.rows = 1000, .where = {{"x", "1.3.."}}});
  EXPECT_THAT(high.Get("x").numbers, Each(testing::Ge(1.3)));
  EXPECT_NEAR(mean_y(high), 1.89, 0.4);
  EXPECT_NEAR(leavers(high), 0.61, 0.15);
  EXPECT_NEAR(mean_y(Draw(fitted, {.rows = 1000, .where = {{"x", "-1.001"}}})), -0.88, 0.3);
}

TEST_F(WhereTest, AComputedColumnIsMetAndItsFormulaKept) {
  const Synthesizer fitted =
      Fit(MakeCsv("start,term,end,city,region,a,b,sum", 1500,
                  [](size_t, Dice& dice) {
                    const double start = DayNumber(dice.Below(1400));
                    const int term = 1 + dice.Below(24);
                    const int city = dice.Below(100);
                    const int a = dice.Below(5000);
                    const int b = dice.Below(5000);
                    return fmt::format("{},{},{},c{:02},r{},{},{},{}", FormatIsoDate(start), term,
                                       FormatIsoDate(AddMonths(start, term)), city, city / 10, a, b,
                                       a + b);
                  }),
          500);
  const Table drawn = Draw(
      fitted,
      {.rows = 500,
       .where = {{"end", "2023-07-03"}, {"city", "c77"}, {"sum", "4321"}, {"a", "1000..3000"}}});
  const auto at = [&](const char* name, size_t row) { return drawn.Get(name).numbers[row]; };
  ASSERT_EQ(drawn.rows(), 500);
  EXPECT_THAT(Cells(drawn.Get("end")), Each("2023-07-03"));
  EXPECT_THAT(Cells(drawn.Get("region")), Each("r7"));
  EXPECT_THAT(drawn.Get("a").numbers, Each(AllOf(testing::Ge(1000), testing::Le(3000))));
  EXPECT_EQ(Count(drawn,
                  [&](size_t i) {
                    return at("end", i) != AddMonths(at("start", i), at("term", i)) ||
                           at("a", i) + at("b", i) != 4321;
                  }),
            0);
  EXPECT_GT(FindDistinct(drawn.Get("term")).size(), 15);
  for (const std::vector<Given>& impossible :
       {std::vector<Given>{{"city", "c77"}, {"region", "r1"}}, {{"a", "4000"}, {"sum", "1000"}}})
    EXPECT_THAT(Refusal([&] { Draw(fitted, {.rows = 1'000'000, .where = impossible}); }),
                HasSubstr("No row can meet"));
}

}  // namespace
}  // namespace churnlab

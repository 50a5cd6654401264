#include <cmath>

#include "synth/drawing.h"

namespace churnlab {
namespace {

using RefereeTest = DrawingTest;

TEST_F(RefereeTest, TakesOutWhatASmallNetworkCannotLearn) {
  // A chessboard of four squares by four.
  const auto is_black = [](double x, double y) {
    return (static_cast<int>(x / 250) + static_cast<int>(y / 250)) % 2 == 0;
  };
  const Table real = ReadText(MakeCsv("x,y", 3000, [&](size_t, Dice& dice) {
    const double x = 1000 * dice.Uniform();
    const double y = 1000 * dice.Uniform();
    return fmt::format("{:.2f},{:.2f}", x, is_black(x, y) ? y : std::fmod(y + 250, 1000));
  }));
  const auto black = [&](int steps) {
    const Table drawn =
        Draw(FitSynthesizer(real, {}, {.steps = steps, .batch = 64, .layers = {8}}, context_));
    return ShareWhere(drawn, [&](size_t i) {
      return is_black(drawn.Get("x").numbers[i], drawn.Get("y").numbers[i]);
    });
  };
  // So short a fit gets no referee.
  EXPECT_LT(black(590), 0.65);
  EXPECT_GT(black(610), 0.85);
}

TEST_F(RefereeTest, TheAuditCountsEachRuleAndNamesWhatGivesRowsAway) {
  const auto table = [&](size_t first, bool tied) {
    return ReadText(MakeCsv("a,b,sum,plan,use", 1000, [&](size_t row, Dice&) {
      Dice dice(first + row);
      const int a = dice.Below(900);
      const int b = dice.Below(900);
      const int plan = dice.Below(2);
      return fmt::format("{},{},{},p{},{:.2f}", a, b, a + b + (tied || row % 4 == 0 ? 0 : 1), plan,
                         dice.Normal() + 2 * (tied ? plan : dice.Below(2)));
    }));
  };
  const AuditSummary audit =
      Audit(table(0, true), table(1000, true), table(2000, false), {}, context_, {"a <= sum"});
  ASSERT_THAT(audit.rules, testing::SizeIs(testing::Ge(2)));
  EXPECT_EQ(audit.rules[0].rule, R"("a" is never above "sum".)");
  EXPECT_THAT(audit.rules[1].rule, HasSubstr(" = "));
  EXPECT_EQ(audit.rules[1].real, 1);
  EXPECT_EQ(audit.rules[1].synthetic, 0.25);
  EXPECT_THAT(audit.giveaways,
              ElementsAre(HasSubstr("100% of real rows, but in 25%"),
                          AllOf(HasSubstr("\"plan\" is \"p"), HasSubstr("\"use\" is a"))));
  EXPECT_THAT(Audit(table(0, true), table(1000, true), table(2000, true), {}, context_).giveaways,
              IsEmpty());
}

}  // namespace
}  // namespace churnlab

#include "models/ledger/ledger.h"

#include <fmt/format.h>

#include <cmath>

#include "math/noise/accounting.h"
#include "privacy/seeded_bits.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Ledgers : public TableTest {
 protected:
  // The first column names the customer, and the second has the bins a, b and the rest.
  static Ledger Open(const Table& table, double epsilon, size_t most_rows, uint64_t seed = 0) {
    Ledger ledger(table, 0, {epsilon, 1e-9, 1}, SeededBits(seed));
    ledger.BoundRows(most_rows);
    ledger.SetBins(1, {{.type = ColumnType::kCategory, .levels = {"a", "b"}}, {}, {0, 1, 2}, 2});
    return ledger;
  }

  // 100 customers with a row of "a", and one with 500 rows of "b".
  Table table_ = ReadText(MakeCsv("id,plan", 600, [](size_t row, Dice& /*dice*/) {
    return row < 100 ? fmt::format("K{},a", row) : "heavy,b";
  }));
};

TEST(Budgets, CannotBeOverspent) {
  Budget budget(1, 1e-9, 2);
  double spent = 0;
  for (int i = 0; i < 9; ++i) spent += budget.Spend({Expense::kCounting, 0.1});
  for (const double share : std::vector<double>{0.11, 0, -0.5, NAN, HUGE_VAL})
    EXPECT_THROW(budget.Spend({Expense::kCounting, share}), std::logic_error) << share;
  spent += budget.Spend({Expense::kChoosing, budget.left()});
  EXPECT_EQ(budget.left(), 0);
  EXPECT_THROW(budget.Spend({Expense::kCounting, 1e-9}), std::logic_error);
  const double delta = DeltaOf(spent, 1) + budget.SpendThreshold() + budget.SpendThreshold();
  EXPECT_LE(delta, 1e-9);
  EXPECT_GT(delta, 0.999e-9);
  EXPECT_THROW(budget.SpendThreshold(), std::logic_error);
}

TEST_F(Ledgers, BoundEachCustomersRowsAndScaleTheNoiseToMatch) {
  constexpr int kQueries = 2000;
  for (const int most : {1, 8}) {
    Ledger ledger = Open(table_, 100, most);
    const double variance = most * most / (2 * ledger.budget().rho() / kQueries);
    double heavy = 0;
    double squares = 0;
    for (int i = 0; i < kQueries; ++i) {
      const NoisyCounts noisy = ledger.Count({1}, {Expense::kCounting, 1.0 / kQueries});
      ASSERT_GE(noisy.sigma * noisy.sigma, variance);
      heavy += noisy.counts[1];
      squares += std::pow(noisy.counts[0] - 100, 2);
    }
    EXPECT_NEAR(heavy / kQueries, most, 4 * std::sqrt(variance / kQueries));
    EXPECT_NEAR(squares / kQueries / variance, 1, 0.15);
    EXPECT_THROW(ledger.CountKinds(1, {Expense::kTypes, 0.001}), std::logic_error);
  }
}

TEST_F(Ledgers, NeverGiveZeroNoise) { EXPECT_GE(Open(table_, 100, 1).SigmaAt(1), 1); }

TEST_F(Ledgers, PublishNoLevelOfOneCustomerHoweverManyRowsHaveIt) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(Open(table_, 100, 8, seed).FindLevels(1, {Expense::kLevels, 1}),
                ElementsAre(testing::Key("a")));
  }
}

TEST_F(Ledgers, PickWithTheOddsThatThePriceBuys) {
  constexpr int kPicks = 4000;
  Ledger ledger = Open(table_, 100, 4);
  // The first is right, and the second misses by 20.
  const std::vector<CountGuess> guesses = {{{1}, {100, 4, 0}, 3}, {{1}, {80, 4, 0}, 3}};
  double second = 0;
  for (int i = 0; i < kPicks; ++i)
    second += static_cast<double>(ledger.PickWorst(guesses, {Expense::kChoosing, 1.0 / kPicks}));
  const double epsilon = std::sqrt(8 * ledger.budget().rho() / kPicks);
  EXPECT_NEAR(std::log(second / (kPicks - second)), epsilon * 20 / (2 * 4), 0.12);
}

TEST(BinRules, SendEveryCellToAFixedBin) {
  const BinRule numbers{{.decimals = 1}, {100, 200}, {0, 1, 2}, 3};
  EXPECT_THAT(
      numbers.BinsOf({"9.9", "-1e300", "10", "12,5", "1.7e308", "1e999", "NaN", "ask Bo", ""}),
      ElementsAre(0, 0, 1, 1, 2, 3, 3, 3, 3));
  const BinRule dates{{.type = ColumnType::kDate}, {18'262}, {0, 1}, 2};
  EXPECT_THAT(dates.BinsOf({"31/12/2019 23:59", "9999-12-31", "31/02/2020"}), ElementsAre(0, 1, 2));
  const BinRule levels{{.type = ColumnType::kCategory, .levels = {"no", "yes"}}, {}, {0, 1, 2}, 3};
  EXPECT_THAT(levels.BinsOf({"no", "YES", "maybe", ""}), ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace churnlab

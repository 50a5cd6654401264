#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "support/support.h"

namespace churnlab {
namespace {

// Made-up customers of one kind: its seed decides how many columns there are, and of what sort.
class Population {
 public:
  explicit Population(uint64_t seed) : seed_(seed), width_(5 + Dice(0, seed).Below(6)) {}

  // Column 0 has rare values, from a few customers each to one.
  [[nodiscard]] Texts Customer(size_t number) const {
    Dice dice(number, 1000 + seed_);
    const double mood = dice.Normal();
    Texts cells = {
        fmt::format("{:.{}f}", 300 * std::exp(0.3 * mood + 0.5 * dice.Normal()), 1 + seed_ % 2)};
    for (int c = 1; c < width_; ++c) {
      Dice kind(c, seed_);
      const double value = kind.Uniform() * mood + dice.Normal();
      const int sort = kind.Below(4);
      const int levels = 2 + kind.Below(9);
      cells.push_back(sort == 0   ? fmt::format("{:.2f}", value)
                      : sort == 1 ? fmt::format("{:.0f}", std::exp(1 + value / 2))
                      : sort == 2 ? std::string(value > 0.5 ? "yes" : "no")
                                  : fmt::format("v{}", dice.Below(levels)));
    }
    return cells;
  }

  // `source` gives the customer that a cell comes from.
  [[nodiscard]] std::string Csv(size_t rows,
                                const std::function<size_t(size_t row, int column)>& source) const {
    Texts names;
    for (int c = 0; c < width_; ++c) names.push_back(fmt::format("c{}", c));
    return MakeCsv(fmt::format("{}", fmt::join(names, ",")), rows, [&](size_t row, Dice&) {
      Texts cells;
      for (int c = 0; c < width_; ++c) cells.push_back(Customer(source(row, c))[c]);
      return fmt::format("{}", fmt::join(cells, ","));
    });
  }

 private:
  uint64_t seed_;
  int width_;
};

class AuditPower : public TableTest, public testing::WithParamInterface<int> {};

TEST_P(AuditPower, PassesFreshRowsAndFailsCopiedRowsOrACopiedColumn) {
  constexpr size_t kHeldOut = 10'000;
  constexpr size_t kFresh = 20'000;
  const Population population(GetParam());
  const size_t rows = 600 + 30 * GetParam();
  const Table train = ReadText(population.Csv(rows, [](size_t row, int) { return row; }));
  const Table holdout =
      ReadText(population.Csv(rows / 3, [](size_t row, int) { return kHeldOut + row; }));
  const auto audit = [&](const std::function<size_t(size_t, int)>& source) {
    return Audit(train, holdout, ReadText(population.Csv(rows, source)), {}, context_);
  };
  EXPECT_THAT(audit([](size_t row, int) { return kFresh + row; }).failures, IsEmpty());
  EXPECT_TRUE(audit([](size_t row, int) { return row % 20 == 0 ? row : kFresh + row; }).Leaks());
  EXPECT_THAT(audit([](size_t row, int column) {
                return column == 0 ? row : kFresh + row;
              }).exact_value_columns,
              ElementsAre("c0"));
}

INSTANTIATE_TEST_SUITE_P(TwentyTables, AuditPower, testing::Range(1, 21));

}  // namespace
}  // namespace churnlab

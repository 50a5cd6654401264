#include <fmt/format.h>

#include "data/table/collector.h"
#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Drifts : public TableTest {
 protected:
  // Plan "gold" has one row in sixteen, and many towns have a single row.
  Table Customers(size_t rows, size_t first) {
    return ReadText(MakeCsv("plan,town,months,churn", rows, [&](size_t row, Dice&) {
      Dice dice(first + row);
      const int plan = dice.Below(16);
      const int town = static_cast<int>(std::pow(2000, dice.Uniform() * dice.Uniform()));
      const int months = dice.Below(60);
      return fmt::format("{},t{},{},{}",
                         plan == 0  ? "gold"
                         : plan < 8 ? "basic"
                                    : "plus",
                         town, months, dice.Below(100) > months + 40);
    }));
  }
  Drift DriftOf(const Table& batch) {
    TableCollector scores;
    return model_.Score(*OpenTable(batch, context_), {.reasons = 0}, scores, context_).drift;
  }

  ChurnModel model_ = Train(Customers(2000, 0), {}, {.classifier = "logistic"}, context_).model;
};

TEST_F(Drifts, RandomBatchesPassWhateverTheirSize) {
  for (size_t batch = 1; batch <= 120; ++batch) {
    const size_t rows = std::array{1, 10, 30, 100, 100, 1000}.at(batch % 6);
    EXPECT_TRUE(DriftOf(Customers(rows, 2000 * batch)).Passes()) << batch;
  }
}

TEST_F(Drifts, ARenamedLevelFailsAndIsNamed) {
  for (const std::string level : {"basic", "gold"}) {
    Table batch = Customers(100, 5000);
    const Texts plans = Cells(batch.columns[0]);
    std::replace(batch.columns[0].spec.levels.begin(), batch.columns[0].spec.levels.end(), level,
                 level + " 2024");
    const Drift drift = DriftOf(batch);
    EXPECT_THAT(drift.At(ColumnDrift::Level::kDrifted), ElementsAre("plan"));
    const ColumnDrift& plan = *std::find_if(drift.columns.begin(), drift.columns.end(),
                                            [](const auto& one) { return one.column == "plan"; });
    EXPECT_THAT(plan.renamed, ElementsAre(level));
    EXPECT_EQ(plan.unseen,
              static_cast<double>(std::count(plans.begin(), plans.end(), level)) / 100);
  }
}

TEST_F(Drifts, NumbersInOtherUnitsOrMostlyGoneBlankFail) {
  for (const double factor : {30.0, double{NAN}}) {
    Table batch = Customers(100, 5000);
    for (double& months : std::span(batch.columns[2].numbers).first(90)) months *= factor;
    EXPECT_THAT(DriftOf(batch).At(ColumnDrift::Level::kDrifted), ElementsAre("months"));
  }
}

}  // namespace
}  // namespace churnlab

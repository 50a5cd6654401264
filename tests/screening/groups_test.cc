#include <fmt/format.h>

#include "analysis/screening/screening.h"
#include "math/metrics/logistic.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Grouping : public TableTest {
 protected:
  static constexpr size_t kCustomers = 400;
  using Edit = std::function<void(std::vector<double>& cells, size_t copy, Dice&)>;

  // `copies` rows of each customer, whose target the features explain only in part.
  Table Copied(size_t copies, const Edit& edit) {
    return ReadText(
        MakeCsv("a,b,c,d,e,f,g,h,churn", kCustomers * copies, [&](size_t row, Dice& own) {
          Dice dice(row % kCustomers, 5);
          std::vector<double> cells;
          for (const int levels : {60, 40, 5000, 12, 30, 5, 3, 2})
            cells.push_back(dice.Below(levels));
          const bool left = dice.Uniform() < Sigmoid(1 - cells[0] / 15);
          edit(cells, row / kCustomers, own);
          std::string line;
          for (const double cell : cells) line += fmt::format("{},", cell);
          return line + (left ? "1" : "0");
        }));
  }

  Dataset Screened(const Table& table, const RoleOptions& options = {}) {
    return Screen(table, options, TargetNeed::kRequired, context_);
  }

  // The share of rows whose group starts at their own customer's first row.
  double Found(const Table& table) {
    const Groups groups = Screened(table).customers.groups;
    double found = 0;
    for (size_t row = 0; row < groups.size(); ++row)
      found += groups[row] == row % kCustomers ? 1 : 0;
    return found / static_cast<double>(groups.size());
  }
};

TEST_F(Grouping, SeparateCustomersAreNotGrouped) {
  EXPECT_EQ(Screened(Copied(1, [](auto&, size_t, Dice&) {})).summary.groups, kCustomers);
  EXPECT_EQ(Screened(SimulateCustomers(3000, 1)).summary.groups, 3000);
  EXPECT_THAT(context_.warnings(), IsEmpty());
}

TEST_F(Grouping, ExactCopies) {
  const Table table = Copied(3, [](auto&, size_t, Dice&) {});
  EXPECT_EQ(Found(table), 1);
  EXPECT_EQ(Screened(table).summary.duplicate_rows, 2 * kCustomers);
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("Exact copies")));
}

TEST_F(Grouping, CopiesWithAnEditedCell) {
  EXPECT_GT(
      Found(Copied(2, [](auto& cells, size_t copy,
                         Dice& dice) { cells[3 + dice.Below(5)] += static_cast<double>(copy); })),
      0.95);
  EXPECT_THAT(context_.warnings(),
              Contains(AllOf(HasSubstr("near copies"), HasSubstr("optimistic"))));
}

TEST_F(Grouping, CopiesWhoseCountersMovedOn) {
  EXPECT_GT(Found(Copied(2,
                         [](auto& cells, size_t copy, Dice&) {
                           for (const size_t counter : {0, 1, 3, 4})
                             cells[counter] += static_cast<double>(copy);
                           cells[2] += 300 * static_cast<double>(copy);
                         })),
            0.95);
}

TEST_F(Grouping, FewPatternsOrAnEasyTargetAreNotCopies) {
  const Table flags = ReadText(MakeCsv("a,b,churn", 2000, [](size_t, Dice& dice) {
    const int a = dice.Below(3);
    return fmt::format("{},{},{}", a, a == 0 ? 0 : dice.Below(2), dice.Below(2 + a) == 0);
  }));
  EXPECT_EQ(Screened(flags).summary.groups, 2000);
  const Table easy = ReadText(MakeCsv("a,b,churn", 2000, [](size_t, Dice& dice) {
    const double a = dice.Normal();
    const double b = dice.Normal();
    return fmt::format("{},{},{}", a, b, a * b > 0);
  }));
  EXPECT_EQ(Screened(easy).summary.groups, 2000);
}

TEST_F(Grouping, RowsThatRepeatBecauseColumnsAgreeAreNotCopies) {
  const Table table =
      ReadText(MakeCsv("a,b,c,d,e,f,g,h,i,j,k,l,m,n,churn", 5000, [](size_t, Dice& dice) {
        const int kind = dice.Below(3);
        std::string line;
        for (int i = 0; i < 14; ++i)
          line += fmt::format("v{},", dice.Below(8) == 0 ? dice.Below(3) : kind);
        return line + (dice.Below(2 + kind) == 0 ? "1" : "0");
      }));
  const Dataset dataset = Screened(table);
  EXPECT_GT(dataset.summary.duplicate_rows, 2000);
  EXPECT_EQ(dataset.summary.groups, 5000);
}

TEST_F(Grouping, MonthlySnapshotsAreGroupedWhateverTheKeyIsCalledOrTheDayIs) {
  for (const std::string name : {"customer_id", "CUST_CD", "kunde"}) {
    for (const bool plain : {true, false}) {
      const Table table = ReadText(
          MakeCsv(name + ",income,month,usage,churn", 12 * kCustomers, [&](size_t row, Dice& dice) {
            const size_t customer = row % kCustomers;
            return fmt::format("{}{},{},2023-{:02}-{:02},{},{}", plain ? "" : "K",
                               1000 + 37 * customer, 20'000 + 91 * customer, 1 + row / kCustomers,
                               plain ? 1 : 1 + customer % 28, dice.Below(900), dice.Below(9) == 0);
          }));
      EXPECT_EQ(Found(table), 1) << name << plain;
      const Dataset dataset = Screened(table);
      EXPECT_EQ(dataset.customers.id, 0);
      EXPECT_EQ(dataset.as_of.is_panel, plain) << name;
      for (const size_t column : {1, 3})
        EXPECT_EQ(dataset.summary.columns[column].role, Role::kFeature) << name << column;
      EXPECT_EQ(Screened(table, {.drop = {name}}).summary.groups, kCustomers) << name << plain;
    }
  }
}

TEST_F(Grouping, ANamedColumnGroupsAndIsAFeatureOnlyIfKept) {
  const Table table = Copied(1, [](auto&, size_t, Dice&) {});
  const Dataset grouped = Screened(table, {.group = "d"});
  EXPECT_EQ(grouped.summary.groups, 12);
  EXPECT_EQ(grouped.table.Get("d").spec.role, Role::kId);
  EXPECT_EQ(Screened(table, {.group = "d", .keep = {"d"}}).table.Get("d").spec.role,
            Role::kFeature);
}

}  // namespace
}  // namespace churnlab

// What must hold on any table, tried on seeded random ones.

#include <fmt/format.h>

#include "data/dataset/splits.h"
#include "data/table/collector.h"
#include "models/learn/learner.h"
#include "support/support.h"

namespace churnlab {
namespace {

// Columns of random kinds, sizes and shares of blanks, between an identifier and a target.
Table RandomTable(uint64_t seed) {
  const Texts words = {"basic", "a, b",    "say \"no\"", "two\nlines", "套餐", "a;b\tc",
                       "<&>",   "_x0041_", "NA",         "007",        "é😀"};
  Dice dice(0, seed);
  const size_t rows = 150 + dice.Below(150);
  Table table{.name = "random", .columns = {{{.name = "customer_id", .type = ColumnType::kText}}}};
  Column target{{.name = "churned", .type = ColumnType::kCategory, .levels = {"no", "yes"}}};
  for (size_t row = 0; row < rows; ++row) {
    table.columns[0].texts.push_back(fmt::format("C{}", row));
    target.codes.push_back(dice.Below(3) / 2);
  }
  for (int count = 2 + dice.Below(6); count > 0; --count) {
    Column column{{.name = fmt::format("{} {}", words[dice.Below(3)], count),
                   .type = static_cast<ColumnType>(dice.Below(3))}};
    const bool category = column.spec.type == ColumnType::kCategory;
    if (category) column.spec.levels = words;
    const double blanks = dice.Below(2) * dice.Uniform() / 2;
    const double unit =
        column.spec.type == ColumnType::kDate ? 86400 : std::pow(2.0, dice.Below(60) - 30);
    for (size_t row = 0; row < rows; ++row) {
      const bool blank = dice.Uniform() < blanks;
      const double value = dice.Normal() + 0.5 * target.codes[row];
      if (category) {
        column.codes.push_back(blank ? kMissingCode
                                     : std::clamp(static_cast<int>(5 + 3 * value), 0, 10));
      } else {
        column.numbers.push_back(blank ? NAN : std::round(100 * value) * unit);
      }
    }
    table.columns.push_back(column);
  }
  table.columns.push_back(target);
  return table;
}

class Properties : public TableTest {
 protected:
  // By customer.
  static Texts SortedScores(const ChurnModel& model, const Table& table, int threads) {
    Context context(0, threads);
    TableCollector scores;
    model.Score(*OpenTable(table, context), {}, scores, context);
    Texts lines = Lines(scores.table);
    std::sort(lines.begin(), lines.end());
    return lines;
  }
};

TEST_F(Properties, WritingThenReadingGivesTheSameTable) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Table table = RandomTable(seed);
    for (const char* name : {"t.csv", "t.tsv", "t.csv.gz", "t.xlsx"}) {
      WriteTable(table, scratch_.Path(name));
      const Table read = ReadTable(scratch_.Path(name), {}, context_);
      ASSERT_EQ(Lines(read), Lines(table)) << name << seed;
      for (const Column& column : table.columns)
        EXPECT_EQ(read.Get(column.spec.name).spec.type, column.spec.type) << name << seed;
    }
  }
}

TEST_F(Properties, OrderThreadsAndSavingChangeNoScore) {
  const Texts classifiers = ClassifierNames();
  for (uint32_t seed = 0; seed < 2 * classifiers.size(); ++seed) {
    const TrainOptions options{.classifier = classifiers[seed % classifiers.size()]};
    const Table table = RandomTable(seed);
    Context alone(0, 1);
    const ChurnModel model = Train(table, {}, options, alone).model;
    const std::string bytes = model.Serialize();
    EXPECT_TRUE(Train(table, {}, options, context_).model.Serialize() == bytes) << seed;
    EXPECT_TRUE(ChurnModel::Deserialize(bytes).Serialize() == bytes) << seed;

    RowList rows = AllRows(table.rows());
    RowList columns = AllRows(table.columns.size());
    Shuffle(rows, {seed, Purpose::kDemo});
    Shuffle(columns, {seed, Purpose::kDemo});
    Table shuffled = Take(table, rows);
    shuffled.columns = Take(shuffled.columns, columns);
    const Texts scores = SortedScores(model, table, 1);
    EXPECT_EQ(SortedScores(model, shuffled, 3), scores) << seed;
    EXPECT_EQ(SortedScores(ChurnModel::Deserialize(bytes), table, 2), scores) << seed;
  }
}

}  // namespace
}  // namespace churnlab

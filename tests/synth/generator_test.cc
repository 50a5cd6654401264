#include <fmt/core.h>

#include <set>

#include "support/support.h"
#include "table/collector.h"
#include "table/columns.h"

namespace churnlab {
namespace {

using testing::AnyOf;
using testing::MatchesRegex;

Table Sample(const Synthesizer& synthesizer, size_t rows, uint64_t seed = 0, int threads = 2) {
  Context context(seed, threads);
  TableCollector collector;
  synthesizer.Sample(
      {.rows = rows, .sampling_steps = synthesizer.summary().generator == "tabddpm" ? 200 : 0},
      collector, context);
  return collector.table;
}

double Share(const Table& table, const std::function<bool(size_t)>& holds) {
  const RowList rows = AllRows(table.rows());
  return static_cast<double>(std::count_if(rows.begin(), rows.end(), holds)) /
         static_cast<double>(rows.size());
}

double ShareOf(const Table& table, const std::string& column, const std::string& text) {
  const Column& cells = table.Get(column);
  return Share(table, [&](size_t row) { return cells.Text(row) == text; });
}

// What every generator must do.
class GeneratorTest : public TableTest, public testing::WithParamInterface<std::string> {
 protected:
  Synthesizer Fit(const Table& table, int steps, const RoleOptions& roles = {}) {
    return FitSynthesizer(
        table, roles, {.generator = GetParam(), .steps = steps, .batch = 256, .layers = {64, 64}},
        context_);
  }

  Table Awkward() {
    return ReadText(MakeCsv(
        "id,mail,age,fee,price,joined,branch,plan,same,empty,note", 600,
        [](size_t row, Dice& dice) {
          const std::array branches = {"007", "07", "NA", "None"};
          const std::string age = row == 3 ? "" : std::to_string(18 + dice.Below(70));
          const double fee = row == 0 ? 98765.43 : 10 + dice.Below(9000) / 100.0;
          const int price = 500 * dice.Below(90);
          const int day = 1 + dice.Below(28);
          return fmt::format(
              "{},u{}@example.com,{},{:.2f},{},{:02}/03/2023,{},{},x,,rang about bill number {}",
              9000 + row, row, age, fee, price, day, branches.at(row % 4),
              row == 0       ? "founder"
              : row % 3 == 0 ? "max"
                             : "basic",
              row);
        }));
  }
};

TEST_P(GeneratorTest, KeepsEachColumnsFormAndPublishesNothingOfOneCustomer) {
  const Table real = Awkward();
  const Table synthetic = Sample(Fit(real, 100), 3000);
  EXPECT_EQ(ColumnNames(synthetic), ColumnNames(real));
  EXPECT_THAT(Cells(synthetic.Get("age")), Each(MatchesRegex("([1-8][0-9])?")));
  EXPECT_THAT(Cells(synthetic.Get("fee")), Each(MatchesRegex("[1-9][0-9]\\.[0-9][0-9]")));
  EXPECT_THAT(Cells(synthetic.Get("price")), Each(MatchesRegex("0|[0-9]*[05]00")));
  EXPECT_THAT(Cells(synthetic.Get("joined")), Each(MatchesRegex("[0-2][0-9]/03/2023")));
  EXPECT_THAT(Cells(synthetic.Get("branch")), Each(AnyOf("007", "07", "NA", "None")));
  EXPECT_THAT(Cells(synthetic.Get("plan")), Each(AnyOf("basic", "max")));
  EXPECT_THAT(Cells(synthetic.Get("same")), Each("x"));
  EXPECT_THAT(Cells(synthetic.Get("empty")), Each(""));
  EXPECT_THAT(Cells(synthetic.Get("note")), Each(""));
  for (const char* name : {"id", "mail"}) {
    std::set<std::string> values;
    for (const Table* table : {&real, &synthetic}) {
      for (const std::string& cell : Cells(table->Get(name))) values.insert(cell);
    }
    EXPECT_EQ(values.size(), 3600) << name;
  }
}

TEST_P(GeneratorTest, LearnsHowColumnsGoTogether) {
  const Table real =
      ReadText(MakeCsv("x,y,deposit,refund,line,router,label", 1500, [](size_t row, Dice& dice) {
        const bool label = row % 4 == 0;
        const double x = dice.Normal() + (label ? 2 : 0);
        const double y = x + 0.3 * dice.Normal();
        const double deposit = dice.Below(5) < 2 ? 0 : 1e6 + 1e6 * dice.Uniform();
        const bool mobile = dice.Below(3) == 0;
        return fmt::format("{:.4f},{:.4f},{:.2f},{},{},{},{}", x, y, deposit,
                           mobile ? std::to_string(dice.Below(90)) : "",
                           mobile ? "mobile" : "fixed", mobile ? "none" : "rented",
                           label ? "a" : "b");
      }));
  const Table synthetic = Sample(Fit(real, 8000, {.target = "label", .keep = {"x", "y"}}), 2000);
  const std::vector<double>& x = synthetic.Get("x").numbers;
  const std::vector<double>& y = synthetic.Get("y").numbers;
  const Texts line = Cells(synthetic.Get("line"));
  const Texts router = Cells(synthetic.Get("router"));
  const Texts refund = Cells(synthetic.Get("refund"));
  const Texts label = Cells(synthetic.Get("label"));
  EXPECT_NEAR(ShareOf(synthetic, "label", "a"), 0.25, 0.03);
  EXPECT_NEAR(ShareOf(synthetic, "line", "mobile"), 1.0 / 3, 0.06);
  EXPECT_NEAR(ShareOf(synthetic, "deposit", "0.00"), 0.4, 0.06);
  // Independent columns would give 0.4, 0.57, 0.56 and 0.56.
  EXPECT_GT(Share(synthetic, [&](size_t i) { return std::abs(x[i] - y[i]) < 1; }), 0.9);
  EXPECT_GT(Share(synthetic, [&](size_t i) { return (x[i] > 1) == (label[i] == "a"); }), 0.78);
  EXPECT_GT(
      Share(synthetic, [&](size_t i) { return (line[i] == "mobile") == (router[i] == "none"); }),
      0.95);
  EXPECT_GT(Share(synthetic, [&](size_t i) { return (line[i] == "mobile") != refund[i].empty(); }),
            0.95);
}

TEST_P(GeneratorTest, ARowDependsOnlyOnTheSeedAndItsNumber) {
  const Synthesizer fitted = Fit(Awkward(), 20);
  fitted.Save(scratch_.Path("model"));
  const Texts all = Lines(Sample(fitted, 2200, 7, 2));
  EXPECT_TRUE(Lines(Sample(Synthesizer::Load(scratch_.Path("model")), 2200, 7, 1)) == all);
  EXPECT_EQ(Lines(Sample(fitted, 10, 7)), Texts(all.begin(), all.begin() + 11));
  EXPECT_NE(Lines(Sample(fitted, 10, 8)), Texts(all.begin(), all.begin() + 11));
}

TEST_P(GeneratorTest, TablesWithoutNumbersCategoriesOrAnythingToLearn) {
  for (const char* text :
       {"a\nx\ny\nx\ny\n", "a\n1.5\n2.5\n3.5\n4.5\n5.5\n6.5\n", "a,b\nx,1\nx,1\n"}) {
    const Table synthetic = Sample(Fit(ReadText(text), 5), 50);
    EXPECT_EQ(synthetic.rows(), 50);
    EXPECT_THAT(Cells(synthetic.Get("a")), Each(Not(""))) << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Every, GeneratorTest, testing::Values("diffusion", "tabddpm"),
                         [](const auto& test) { return test.param; });

using DefaultGenerator = TableTest;

TEST_F(DefaultGenerator, RareLevelsOfALargeCategoryComeBackByFrequency) {
  const Table real = ReadText(MakeCsv("depot,n", 1500, [](size_t row, Dice& dice) {
    return fmt::format("D{},{}", row < 300 ? 0 : 1 + row % 400, dice.Below(50));
  }));
  const Table synthetic = Sample(
      FitSynthesizer(real, {.keep = {"depot"}}, {.steps = 400, .layers = {64}}, context_), 2000);
  EXPECT_NEAR(ShareOf(synthetic, "depot", "D0"), 0.2, 0.05);
  EXPECT_GT(FindDistinct(synthetic.Get("depot")).size(), 300);
}

TEST_F(DefaultGenerator, StopsEarlyOnASmallTableAndCopiesNoRow) {
  const Table real = ReadText(MakeCsv("a,b,c,d,e,f,g,h,i,j,k,l", 150, [](size_t, Dice& dice) {
    std::string line = "v0";
    for (int i = 0; i < 11; ++i) line += fmt::format(",v{}", dice.Below(5));
    return line;
  }));
  const Synthesizer fitted = FitSynthesizer(real, {}, {}, context_);
  EXPECT_LT(fitted.summary().steps, 1000);
  const Texts lines = Lines(real);
  const std::set<std::string> known(lines.begin() + 1, lines.end());
  const Texts drawn = Lines(Sample(fitted, 1000));
  EXPECT_LE(std::count_if(drawn.begin(), drawn.end(),
                          [&](const std::string& line) { return known.contains(line); }),
            10);
}

TEST_F(DefaultGenerator, FreshIdentifiersAvoidRealOnesThatLookFresh) {
  const Table real = ReadText(MakeCsv(
      "id,n", 50, [](size_t row, Dice&) { return fmt::format("syn-{:06},{}", row, row % 3); }));
  EXPECT_EQ(Sample(FitSynthesizer(real, {}, {.steps = 1}, context_), 1).Get("id").Text(0),
            "SYN2-000001");
}

}  // namespace
}  // namespace churnlab

#include <fmt/format.h>

#include <set>

#include "data/table/collector.h"
#include "data/table/columns.h"
#include "models/synth/generator.h"
#include "support/support.h"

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
    GeneratorOptions options{
        .generator = GetParam(), .steps = steps, .batch = 256, .layers = {64, 64}};
    // A step of the GAN is four updates of three networks.
    if (GetParam() == "ctabgan") options = {"ctabgan", (steps + 3) / 4, 64, {16, 32}};
    return FitSynthesizer(table, roles, options, context_);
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

TEST_P(GeneratorTest, PublishesNothingOfACustomerWithSeveralRowsNorOfTheRunnerUp) {
  const Table real = ReadText(MakeCsv("customer_id,plan,fee", 400, [](size_t row, Dice& dice) {
    const size_t customer = row / 4;
    const double fee = customer == 0   ? 98765.43
                       : customer == 1 ? 87654.32
                                       : 10 + dice.Below(9000) / 100.0;
    return fmt::format("C{},{},{:.2f}", customer,
                       customer == 0       ? "founder"
                       : customer % 2 == 0 ? "max"
                                           : "basic",
                       fee);
  }));
  const Table synthetic = Sample(Fit(real, 100, {.id = "customer_id"}), 3000);
  EXPECT_THAT(Cells(synthetic.Get("plan")), Each(AnyOf("basic", "max")));
  EXPECT_THAT(synthetic.Get("fee").numbers, Each(testing::Lt(87654)));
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
  const bool gan = GetParam() == "ctabgan";
  const RoleOptions roles{.target = "label", .keep = {"x", "y"}};
  const Table synthetic =
      Sample(gan ? FitSynthesizer(real, roles, {"ctabgan", 1000, 32, {64, 64}}, context_)
                 : Fit(real, 8000, roles),
             2000);
  const std::vector<double>& x = synthetic.Get("x").numbers;
  const std::vector<double>& y = synthetic.Get("y").numbers;
  const Texts line = Cells(synthetic.Get("line"));
  const Texts router = Cells(synthetic.Get("router"));
  const Texts refund = Cells(synthetic.Get("refund"));
  const Texts label = Cells(synthetic.Get("label"));
  // The baselines' own methods bend shares. A majority of five turns a third into 0.21, and
  // CTAB-GAN, which trains on rare levels more often, gives 0.43 here in its authors' code.
  const bool baseline = gan || GetParam() == "smote";
  EXPECT_NEAR(ShareOf(synthetic, "label", "a"), 0.25, gan ? 0.15 : 0.03);
  EXPECT_NEAR(ShareOf(synthetic, "line", "mobile"), 1.0 / 3, baseline ? 0.15 : 0.06);
  EXPECT_NEAR(ShareOf(synthetic, "deposit", "0.00"), 0.4, gan ? 0.15 : 0.06);
  // Independent columns would give 0.56, 0.56, 0.4 and 0.57.
  EXPECT_GT(
      Share(synthetic, [&](size_t i) { return (line[i] == "mobile") == (router[i] == "none"); }),
      gan ? 0.8 : 0.95);
  EXPECT_GT(Share(synthetic, [&](size_t i) { return (line[i] == "mobile") != refund[i].empty(); }),
            gan ? 0.8 : 0.95);
  // Nor does that code tie x to y, even after its full training.
  if (gan) return;
  EXPECT_GT(Share(synthetic, [&](size_t i) { return std::abs(x[i] - y[i]) < 1; }), 0.9);
  EXPECT_GT(Share(synthetic, [&](size_t i) { return (x[i] > 1) == (label[i] == "a"); }), 0.78);
}

TEST_P(GeneratorTest, ARowDependsOnlyOnTheSeedAndItsNumber) {
  const Synthesizer fitted = Fit(Awkward(), 20);
  fitted.Save(scratch_.Path("model"));
  const Texts all = Lines(Sample(fitted, 2200, 7, 2));
  EXPECT_TRUE(Lines(Sample(Synthesizer::Load(scratch_.Path("model")), 2200, 7, 1)) == all);
  EXPECT_EQ(Lines(Sample(fitted, 10, 7)), Texts(all.begin(), all.begin() + 11));
  EXPECT_NE(Lines(Sample(fitted, 10, 8)), Texts(all.begin(), all.begin() + 11));
}

TEST_P(GeneratorTest, ACopyOfACopyDoesNotFollowItRowByRow) {
  const Table real = ReadText(MakeCsv("x,plan,y", 600, [](size_t row, Dice& dice) {
    return fmt::format("{:.3f},p{},{}", dice.Normal(), row % 3, row % 2 == 0 ? "yes" : "no");
  }));
  const Table first = Sample(Fit(real, 20, {.target = "y"}), 1000);
  const Table second = Sample(Fit(first, 20, {.target = "y"}), 1000);
  const double a = ShareOf(first, "y", "yes");
  const double b = ShareOf(second, "y", "yes");
  EXPECT_NEAR(
      Share(first, [&](size_t i) { return first.Get("y").Text(i) == second.Get("y").Text(i); }),
      a * b + (1 - a) * (1 - b), 0.06);
}

TEST_P(GeneratorTest, DrawsTheClassAskedForAndReadsOnlyItsOwnRows) {
  Table table = ReadText(MakeCsv("x,plan,y", 400, [](size_t row, Dice& dice) {
    return fmt::format("{:.3f},p{},{}", dice.Normal(), row % 3, row % 4 == 0 ? "yes" : "no");
  }));
  table.columns[2].spec.role = Role::kTarget;
  const RowList rows = AllRows(300);
  const Groups groups = AllRows(400);
  const GeneratorOptions options{GetParam(), 5, 64, {16}};
  const auto draw = [&] {
    return FitGenerator({{table, {groups, groups}}, rows, options, context_})
        ->Sample({0, 200, table.columns[2].codes[0]}, {}, context_);
  };
  const Table before = draw();
  EXPECT_THAT(Cells(before.Get("y")), AllOf(testing::SizeIs(200), Each("yes")));
  std::fill(table.columns[0].numbers.begin() + 300, table.columns[0].numbers.end(), 1e6);
  std::fill(table.columns[1].codes.begin() + 300, table.columns[1].codes.end(), kMissingCode);
  EXPECT_EQ(Lines(draw()), Lines(before));
}

TEST_P(GeneratorTest, TablesWithoutNumbersCategoriesOrAnythingToLearn) {
  for (const char* text : {"a\nx\ny\nx\ny\nx\nx\nx\n", "a\n1.5\n2.5\n3.5\n4.5\n5.5\n6.5\n",
                           "a,b\nx,1\nx,1\nx,1\nx,1\nx,1\n"}) {
    const Table synthetic = Sample(Fit(ReadText(text), 5), 50);
    EXPECT_EQ(synthetic.rows(), 50);
    EXPECT_THAT(Cells(synthetic.Get("a")), Each(Not(""))) << text;
  }
}

TEST_P(GeneratorTest, RefusesATableOfFewerThanFiveCustomers) {
  EXPECT_THAT(Refusal([&] { Fit(ReadText("a\nx\ny\nx\ny\n"), 5); }),
              HasSubstr("4 separate customers"));
}

INSTANTIATE_TEST_SUITE_P(Every, GeneratorTest, testing::ValuesIn(GeneratorNames()),
                         [](const auto& test) { return test.param; });

using Smote = TableTest;

TEST_F(Smote, InterpolatesNumbersAndTakesTheNeighboursMajority) {
  // Two far clusters of six points, which five customers share each, so that none is blurred. A
  // row's neighbours are its four twins, and one row at the next point.
  const Table real = ReadText(MakeCsv("x,twice,plan,tiny", 60, [](size_t row, Dice&) {
    const double x =
        (row < 30 ? 0.01 : 1000.01) + static_cast<double>(row % 6) * (row < 30 ? 2 : 1.99);
    return fmt::format("{},{},{},0.00{}", x, 2 * x,
                       row % 30 < 3 ? "rare"
                       : row < 30   ? "low"
                                    : "high",
                       row);
  }));
  const Table drawn =
      Sample(FitSynthesizer(real, {.keep = {"x", "twice"}}, {.generator = "smote"}, context_), 500);
  const std::vector<double>& x = drawn.Get("x").numbers;
  for (size_t row = 0; row < drawn.rows(); ++row) {
    EXPECT_LE(std::fmod(x[row], 1000), 10.02);
    EXPECT_NEAR(drawn.Get("twice").numbers[row], 2 * x[row], 0.04);
    EXPECT_EQ(drawn.Get("plan").Text(row), x[row] < 500 ? "low" : "high");
  }
  EXPECT_GT(FindDistinct(drawn.Get("x")).size(), 80);
}

using DefaultGenerator = TableTest;

TEST_F(DefaultGenerator, RareLevelsOfALargeCategoryComeBackAsStandIns) {
  const Table real = ReadText(MakeCsv("depot,n", 1500, [](size_t row, Dice& dice) {
    return fmt::format("D{},{}", row < 300 ? 0 : 1 + row % 400, dice.Below(50));
  }));
  const Table synthetic = Sample(
      FitSynthesizer(real, {.keep = {"depot"}}, {.steps = 400, .layers = {64}}, context_), 2000);
  EXPECT_NEAR(ShareOf(synthetic, "depot", "D0"), 0.2, 0.05);
  EXPECT_GT(FindDistinct(synthetic.Get("depot")).size(), 300);
  EXPECT_THAT(Cells(synthetic.Get("depot")), Each(MatchesRegex("D0|SYN-[0-9]{3}")));
}

TEST_F(DefaultGenerator, StopsEarlyOnASmallTableWhateverTheStepsAndCopiesNoRow) {
  const Table real = ReadText(MakeCsv("a,b,c,d,e,f,g,h,i,j,k,l", 150, [](size_t, Dice& dice) {
    std::string line = "v0";
    for (int i = 0; i < 11; ++i) line += fmt::format(",v{}", dice.Below(5));
    return line;
  }));
  const Texts lines = Lines(real);
  const std::set<std::string> known(lines.begin() + 1, lines.end());
  for (const int steps : {0, 50'000}) {
    const Synthesizer fitted = FitSynthesizer(real, {}, {.steps = steps}, context_);
    EXPECT_LT(fitted.summary().steps, 1000) << steps;
    const Texts drawn = Lines(Sample(fitted, 1000));
    EXPECT_LE(std::count_if(drawn.begin(), drawn.end(),
                            [&](const std::string& line) { return known.contains(line); }),
              10)
        << steps;
  }
}

TEST_F(DefaultGenerator, RepeatedCustomersDoNotLengthenTraining) {
  const Table real = ReadText(MakeCsv("customer_id,x,y", 2400, [](size_t row, Dice&) {
    Dice dice(row / 4);
    return fmt::format("C{},{:.3f},v{}", row / 4, dice.Normal(), dice.Below(3));
  }));
  // As many separate customers would get 1,280.
  EXPECT_EQ(FitSynthesizer(real, {.id = "customer_id"}, {.layers = {8}}, context_).summary().steps,
            600);
}

TEST_F(DefaultGenerator, FreshIdentifiersAvoidRealOnesThatLookFresh) {
  const Table real = ReadText(MakeCsv(
      "id,n", 50, [](size_t row, Dice&) { return fmt::format("syn-{:06},{}", row, row % 3); }));
  EXPECT_EQ(Sample(FitSynthesizer(real, {}, {.steps = 1}, context_), 1).Get("id").Text(0),
            "SYN2-000001");
}

}  // namespace
}  // namespace churnlab

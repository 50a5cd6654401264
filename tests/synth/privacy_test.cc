#include <fmt/format.h>

#include <map>
#include <set>

#include "data/table/collector.h"
#include "models/synth/blurred_numbers.h"
#include "models/synth/generator.h"
#include "support/support.h"

namespace churnlab {
namespace {

using testing::MatchesRegex;

Table DrawCopy(const Synthesizer& synthesizer, size_t rows, Context& context) {
  TableCollector copy;
  synthesizer.Sample({.rows = rows, .sampling_steps = 8}, copy, context);
  return copy.table;
}

// The share of the real column's distinct values that are in the copy.
double SharePublished(const Table& real, const Table& copy, const std::string& name) {
  const Texts drawn = Cells(copy.Get(name));
  const std::set<std::string> published(drawn.begin(), drawn.end());
  const Texts cells = Cells(real.Get(name));
  std::set<std::string> values(cells.begin(), cells.end());
  values.erase("");
  return static_cast<double>(std::ranges::count_if(
             values, [&](const std::string& value) { return published.contains(value); })) /
         static_cast<double>(values.size());
}

bool FileHolds(const std::string& bytes, double value) {
  return bytes.find(std::string_view(reinterpret_cast<const char*>(&value), sizeof value)) !=
             std::string::npos ||
         bytes.find(fmt::format(" {},", value)) != std::string::npos;
}

// 100 customers in 8 months. Customer 0 is remarkable, and the band follows from the salary.
std::string PrivatePanel() {
  return MakeCsv(
      "customer_id,month,born,salary,band,plan,fee,usage", 800, [&](size_t row, Dice& dice) {
        const size_t customer = row / 8;
        Dice own(customer, 11);
        const double salary = customer == 0 ? 987654.32 : 20'000 + 80'000 * own.Uniform();
        const int plan = own.Below(2);
        const int year = 1950 + own.Below(50);
        const int month = 1 + own.Below(12);
        return fmt::format("C{},2024-{:02},{}-{:02}-{:02},{:.2f},{},{},{},{:.1f}", customer,
                           1 + row % 8, year, month, 1 + own.Below(28), salary,
                           salary < 50'000 ? "lower" : "upper",
                           customer == 0 ? "founder"
                           : plan == 0   ? "basic"
                                         : "max",
                           customer == 0 ? "287.77"
                           : plan == 0   ? "19.99"
                                         : "59.99",
                           10 + dice.Normal());
      });
}

class Publishing : public TableTest, public testing::WithParamInterface<std::string> {
 protected:
  Synthesizer Fit(const Table& table, const RoleOptions& roles = {}) {
    return FitSynthesizer(table, roles, {GetParam(), 30, 64, {16, 16}}, context_);
  }
};

TEST_P(Publishing, APanelsCustomersAreCountedWithOrWithoutTheirIdentifier) {
  const Table named = ReadText(PrivatePanel());
  Table unnamed = named;
  unnamed.columns.erase(unnamed.columns.begin());
  for (const Synthesizer& fitted :
       {Fit(named), Fit(named, {.drop = {"customer_id"}}), Fit(unnamed)}) {
    const Table copy = DrawCopy(fitted, 2000, context_);
    EXPECT_EQ(SharePublished(named, copy, "salary"), 0);
    // 2,000 dates among 18,000 meet one in ten by chance.
    EXPECT_LT(SharePublished(named, copy, "born"), 0.25);
    EXPECT_THAT(copy.Get("salary").numbers, Each(testing::Lt(100'000)));
    EXPECT_THAT(Cells(copy.Get("plan")), Each(MatchesRegex("basic|max")));
    EXPECT_THAT(Cells(copy.Get("fee")), Each(MatchesRegex("19.99|59.99")));

    const std::string file = fitted.Serialize();
    EXPECT_THAT(file, AllOf(HasSubstr("basic"), Not(HasSubstr("founder"))));
    EXPECT_TRUE(FileHolds(file, 19.99));
    EXPECT_FALSE(FileHolds(file, 287.77));
    for (const double salary : named.Get("salary").numbers)
      ASSERT_FALSE(FileHolds(file, salary)) << salary;
  }
}

TEST_P(Publishing, ACustomerExportedSeveralTimesIsStillOne) {
  const Table real = ReadText(MakeCsv("plan,months,fee", 300, [](size_t row, Dice& dice) {
    if (row % 50 == 0) return std::string("founder,287,98765.43");
    const int months = 1 + dice.Below(60);
    return fmt::format("p{},{},{:.2f}", row % 3, months, 10 + 90 * dice.Uniform());
  }));
  const Table copy = DrawCopy(Fit(real), 2000, context_);
  EXPECT_THAT(Cells(copy.Get("plan")), Each(MatchesRegex("p[0-2]")));
  EXPECT_THAT(copy.Get("months").numbers, Each(testing::Le(60)));
  EXPECT_THAT(copy.Get("fee").numbers, Each(testing::Lt(100)));
}

INSTANTIATE_TEST_SUITE_P(Every, Publishing, testing::ValuesIn(GeneratorNames()),
                         [](const auto& test) { return test.param; });

// From sparse values to several customers for each, with a price point among them.
TEST(BlurredNumbers, GiveTheirOwnValuesBackNoMoreOftenThanOtherCustomers) {
  constexpr size_t kCustomers = 6000;
  for (const double spread : {300.0, 1000.0, 3000.0, 100'000.0}) {
    const auto draw = [&](uint64_t seed) {
      std::vector<double> values;
      for (size_t row = 0; row < kCustomers; ++row)
        values.push_back(row % 500 == 0 ? std::round(4 * spread)
                                        : std::round(spread * Dice(row, seed).Normal()));
      return values;
    };
    const std::vector<double> members = draw(1);
    const BlurredNumbers blurred({}, members, AllRows(kCustomers));
    std::map<double, size_t> drawn;
    for (size_t row = 0; row < kCustomers; ++row)
      ++drawn[blurred.form().Nearest({}, blurred.quantiles().Value(Dice(row, 3).Uniform()))];
    const auto found = [&](const std::vector<double>& values) {
      return static_cast<double>(std::ranges::count_if(
                 values, [&](double value) { return drawn.contains(value); })) /
             kCustomers;
    };
    EXPECT_LT(0.5 + (found(members) - found(draw(2))) / 2, 0.52) << spread;
    EXPECT_GE(drawn[std::round(4 * spread)], 5) << spread;
  }
}

TEST(BlurredNumbers, KeepALongPriceListOnItsEndings) {
  std::vector<double> prices;
  for (size_t row = 0; row < 1000; ++row)
    prices.push_back((Dice(row).Below(140) * 100 + 99) / 100.0);
  for (const double price : BlurredNumbers({.decimals = 2}, prices, AllRows(1000)).Sorted())
    ASSERT_THAT(fmt::format("{}", price), testing::EndsWith(".99"));
}

class StandIns : public TableTest {
 protected:
  // A column that three customers in ten fill in, and whose values two or three of them share.
  Texts StandInsFor(const std::string& name, const std::string& pattern,
                    const RoleOptions& roles = {}) {
    const Table real = ReadText(MakeCsv(name + "\tfee", 600, [&](size_t row, Dice& dice) {
      const size_t holder = row / 8;
      const std::string word = {static_cast<char>('a' + holder % 26),
                                static_cast<char>('a' + holder / 26)};
      return fmt::format("{}\t{:.2f}",
                         row % 10 < 3 ? fmt::format(fmt::runtime(pattern), 10 + holder, word) : "",
                         dice.Normal());
    }));
    const Synthesizer fitted = FitSynthesizer(real, roles, {.steps = 1, .layers = {4}}, context_);
    const Table copy = DrawCopy(Synthesizer::Deserialize(fitted.Serialize()), 2000, context_);
    EXPECT_EQ(SharePublished(real, copy, name), 0) << name;
    EXPECT_THAT(fitted.Serialize(), Not(HasSubstr(real.Get(name).Text(0)))) << name;
    Texts filled = Cells(copy.Get(name));
    std::erase(filled, "");
    EXPECT_NEAR(static_cast<double>(filled.size()), 600, 80) << name;
    return filled;
  }
};

TEST_F(StandIns, HaveTheRealShapeAndAreNobodys) {
  EXPECT_THAT(StandInsFor("x", "{1}@mail.example"), Each(MatchesRegex(".+@example\\.invalid")));
  EXPECT_THAT(StandInsFor("x", "2{0} 555 01{0}"),
              Each(MatchesRegex("[2-9][0-9]{2} 555 01[0-9]{2}")));
  EXPECT_THAT(StandInsFor("x", "+44 7700 1234{0}"),
              Each(MatchesRegex("\\+44 7700 900[0-9]{3}|\\+99 9[0-9]{3} [0-9]{6}")));
  EXPECT_THAT(StandInsFor("Telefon", "+49 30 1234{0}"),
              Each(MatchesRegex("\\+99 9[0-9] [0-9]{6}")));
  EXPECT_THAT(StandInsFor("x", "{0} B{1}u Close"),
              Each(MatchesRegex("1[0-9]{2} Syn[a-z]+ Street")));
  EXPECT_THAT(StandInsFor("x", "10.1.2.{0}"),
              Each(MatchesRegex("(192.0.2|198.51.100|203.0.113).1[0-9]{2}")));
  EXPECT_THAT(StandInsFor("IBAN", "DE89370400440532{0}"), Each(MatchesRegex("DE00[0-9]{14}")));
  for (const char* name : {"payer_name", "Nachname", "Prénom", "apellidos", "Soyadı", "氏名"})
    EXPECT_THAT(StandInsFor(name, "Q{1} Z{1}"), Each(MatchesRegex("Syn[a-z]+ Syn[a-z]+")));
  EXPECT_THAT(StandInsFor("born", "19{0}-05-17", {.personal = {"born"}}),
              Each(MatchesRegex("18[0-9]{2}-01-01")));
}

TEST_F(StandIns, AColumnThatGoesWithAPersonalOneOrWithTheCustomerIsPersonal) {
  const auto roles = [&](const std::string& header, const std::string& line) {
    const Table table = ReadText(MakeCsv(header, 300, [&](size_t row, Dice& dice) {
      return fmt::format(fmt::runtime(line), row / 3, dice.Below(40));
    }));
    Texts names;
    for (const ColumnSummary& column : Inspect(table, {}, context_).columns)
      names.emplace_back(Name(column.role));
    return names;
  };
  EXPECT_THAT(roles("a,b,branch", "Family{0},369 555 {0:04},B{1}"),
              ElementsAre("personal", "personal", "feature"));
  EXPECT_THAT(roles("customer_id,billed_to,branch", "C{0},Name{0},B{1}"),
              ElementsAre("id", "personal", "feature"));
}

using Sharing = TableTest;

TEST_F(Sharing, SmoteSaysThatItStoresRowsWhenFittedAndWhenSampled) {
  const Synthesizer fitted = FitSynthesizer(ReadText(PrivatePanel()), {}, {"smote"}, context_);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("stores the real rows")));
  Context later;
  DrawCopy(Synthesizer::Deserialize(fitted.Serialize()), 1, later);
  EXPECT_THAT(later.warnings(), ElementsAre(HasSubstr("stores the real rows")));
}

TEST_F(Sharing, AGeneratorOfFormatOneSaysThatItMayPublishRareValues) {
  const Synthesizer old =
      Synthesizer::Load(CHURNLAB_TESTS "/released/format-1/models/generator-diffusion");
  DrawCopy(Synthesizer::Deserialize(old.Serialize()), 1, context_);
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("Fit it again")));
}

// Customers have four rows each. Those of the rare plan all leave, which makes it a driver.
void WriteRarePlan(Scratch& scratch) {
  scratch.Write(
      "t.csv", MakeCsv("customer_id,plan,born,x,y,z,churned", 1600, [](size_t row, Dice& dice) {
        Dice own(row / 4, 7);
        const int year = 1950 + own.Below(50);
        const int day = 2 + own.Below(27);
        const double x = dice.Normal();
        const double y = dice.Normal();
        const double z = dice.Normal();
        const bool left =
            row < 12 || x + (row / 4 % 2 == 0 ? 1 : 0) + (year - 1975) / 20.0 + dice.Normal() > 1.5;
        return fmt::format("C{},{},{}-03-{:02},{:.4f},{:.4f},{:.4f},{}", row / 4,
                           row < 12           ? "founder"
                           : row / 4 % 2 == 0 ? "basic"
                                              : "max",
                           year, day, x, y, z, left ? "yes" : "no");
      }));
}

TEST_F(Sharing, PagesShowNoRareLevelOrDate) {
  WriteRarePlan(scratch_);
  ASSERT_EQ(
      RunShell(
          scratch_,
          "churnlab analyze t.csv -o o --classifier logistic --steps 30 --layers 8 --bootstrap 0 "
          "&& "
          "churnlab study t.csv -o o --generators smote --strategies fake --classifiers xgboost "
          "--scales 1 --repeats 1")
          .status,
      0);
  const Texts dates = Cells(ReadTable(scratch_.Path("t.csv"), {}, context_).Get("born"));
  for (const char* name : {"o/report.html", "o/study.html"}) {
    const std::string page = scratch_.Read(name);
    EXPECT_NE(page.find("born"), std::string::npos) << name;
    EXPECT_EQ(page.find("founder"), std::string::npos) << name;
    for (const std::string& date : std::set(dates.begin(), dates.end()))
      EXPECT_EQ(page.find(date), std::string::npos) << name << ' ' << date;
  }
}

TEST_F(Sharing, AnalyzeWithholdsACopyThatLeaksAndRemovesAnOlderOne) {
  WriteRarePlan(scratch_);
  std::filesystem::create_directory(scratch_.Path("o"));
  scratch_.Write("o/synthetic.csv", "older");
  const ShellResult outcome =
      RunShell(scratch_,
               "churnlab analyze t.csv -o o --classifier logistic --generator smote --bootstrap 0");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(scratch_.List("o"),
              ElementsAre("model.churn", "report.html", "report.json", "scores.csv"));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("There is no synthetic copy"), Not(HasSubstr("synthetic.csv"))));
}

TEST_F(Sharing, AnalyzeTrainsLessAfterALeak) {
  // Few rows of many levels, which the paper's recipe learns by heart.
  const Table table = ReadText(MakeCsv("a,b,c,d,e,f,g,h,churned", 100, [](size_t row, Dice& dice) {
    std::string line;
    for (int i = 0; i < 8; ++i) line += fmt::format("v{},", dice.Below(6));
    return line + (row % 2 == 0 ? "yes" : "no");
  }));
  const Analysis analysis = Analyze(table,
                                    {.train = {.classifier = "logistic",
                                               .network = {.bootstrap = 0},
                                               .generator = {"tabddpm", 3000, 128, {128, 128}}}},
                                    context_);
  EXPECT_EQ(analysis.summary.synthetic.steps, 750);
  EXPECT_EQ(analysis.synthetic.columns.empty(), analysis.summary.audit.Leaks());
}

}  // namespace
}  // namespace churnlab

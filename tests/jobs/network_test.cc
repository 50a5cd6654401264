#include <fmt/format.h>

#include "models/bayes/learning/bootstrap.h"
#include "support/networks.h"

namespace churnlab {
namespace {

using testing::Pair;

class Networks : public NetworkTest {
 protected:
  double Chance(const BayesianNetwork& network, const std::vector<Given>& given) {
    for (const auto& [level, probability] : network.Query("y", given, context_).levels) {
      if (level == "yes") return probability;
    }
    return NAN;
  }

  // Months run from 1 to 99 and then to 1,000. Those under 21 mostly leave.
  Table ByMonths() {
    return ReadText(MakeCsv("months,y", 1000, [](size_t row, Dice&) {
      const size_t months = row % 100 + 1;
      return fmt::format("{},{}", months == 100 ? 1000 : months,
                         row / 100 < (months <= 20 ? 8 : 1) ? "yes" : "no");
    }));
  }
};

TEST_F(Networks, PosteriorsWorkedByHand) {
  // A cell gains 2 / (2 levels × 4 settings).
  const BayesianNetwork network = Learn(TwoCauses(), {}, "y").network;
  EXPECT_NEAR(Chance(network, {{"a", "a1"}, {"b", "b0"}}), 100.25 / 200.5, 1e-12);
  EXPECT_NEAR(Chance(network, {{"a", "a0"}}), (20.25 + 60.25) / 2 / 200.5, 1e-12);
  EXPECT_NEAR(Chance(Learn(TwoCauses(), {.prior = 80}, "y").network, {{"a", "a0"}, {"b", "b0"}}),
              30 / 220.0, 1e-12);
}

TEST_F(Networks, BlanksAndUnseenLevelsAreSummedOut) {
  const BayesianNetwork network = Learn(TwoCauses(), {}, "y").network;
  const double expected = Chance(network, {{"a", "a0"}});
  EXPECT_EQ(Chance(network, {{"a", "a0"}, {"b", ""}}), expected);
  EXPECT_EQ(Chance(network, {{"A", " a0"}, {"b", "new"}}), expected);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("no level \"new\"")));
  EXPECT_THAT(Refusal([&] { Chance(network, {{"a", "a0"}, {"a", "a1"}}); }), HasSubstr("once"));
}

TEST_F(Networks, AnUnseenSettingOfTheParentsBacksOff) {
  const Table table = ReadText(
      CountedCsv("a,b,y", {{"p,p,yes", 30}, {"p,p,no", 10}, {"p,q,no", 29}, {"q,p,no", 29}}));
  const BayesianNetwork network = Learn(table, {.require = {{"a", "y"}, {"b", "y"}}}, "y").network;
  EXPECT_NEAR(Chance(network, {{"a", "q"}, {"b", "q"}}), 31 / 100.0, 1e-12);
}

TEST_F(Networks, ANumberFindsItsBinInEveryFormat) {
  const BayesianNetwork learnt = Learn(ByMonths(), {}, "y").network;
  for (const std::string& bytes :
       {learnt.Serialize(), learnt.Export(NetworkFormat::kBif),
        learnt.Export(NetworkFormat::kHugin), learnt.Export(NetworkFormat::kXmlBif)}) {
    const BayesianNetwork network = BayesianNetwork::Load(scratch_.Write("file", bytes));
    for (const char* months : {"-5", "20", "20.0"})
      EXPECT_NEAR(Chance(network, {{"months", months}}), 0.8, 0.01) << months;
    for (const char* months : {"21", "1e9"})
      EXPECT_NEAR(Chance(network, {{"months", months}}), 0.1, 0.01) << months;
    EXPECT_THAT(Refusal([&] { Chance(network, {{"months", "soon"}}); }), HasSubstr("a number"));
  }
}

TEST_F(Networks, TheModelerPresetUsesPcAndBinsOfEqualWidth) {
  const NetworkLearning learning =
      Learn(ByMonths(), {.preset = "modeler", .require = {{"months", "y"}}}, "y");
  EXPECT_EQ(learning.summary.structure, "pc");
  const auto bin = [&](const char* months) {
    return learning.network.Query("y", {{"months", months}}, context_).given.at(0).second;
  };
  // The first ends at 1 + 999 / 5.
  EXPECT_EQ(bin("1"), bin("200"));
  EXPECT_NE(bin("200"), bin("201"));
}

TEST_F(Networks, UnrelatedColumnsOfManyLevelsGetNoArc) {
  const Table table = ReadText(MakeCsv("a,b,c,d,e,f,g,h,i,j", 500, [](size_t, Dice& dice) {
    std::string line;
    for (int i = 0; i < 10; ++i) line += fmt::format("{}v{}", i == 0 ? "" : ",", dice.Below(10));
    return line;
  }));
  EXPECT_THAT(Learn(table, {}).summary.graph.arcs, IsEmpty());
}

TEST_F(Networks, ATargetOfManyLevelsHasABlanket) {
  const Table table = ReadText(MakeCsv("cause,noise,y", 600, [](size_t row, Dice& dice) {
    return fmt::format("c{},n{},y{}", row % 6, dice.Below(4), row % 60);
  }));
  EXPECT_THAT(Learn(table, {}, "y").summary.graph.blanket, ElementsAre("cause"));
}

TEST_F(Networks, ColumnsThatMatterOnlyTogetherShareTheImportance) {
  const Table table = ReadText(MakeCsv("a,b,y", 2000, [](size_t, Dice& dice) {
    const int a = dice.Below(2);
    const int b = dice.Below(2);
    return fmt::format("a{},b{},{}", a, b, dice.Uniform() < (a == b ? 0.1 : 0.9) ? "yes" : "no");
  }));
  EXPECT_EQ(Learn(table, {.structure = "hill-climb"}, "y").summary.drivers.at(0).importance, 0.5);
}

TEST_F(Networks, AValueIsGivenAsTheTableOrAnExportWritesIt) {
  const Table table = ReadText(MakeCsv("off,plan,day,y", 100, [](size_t row, Dice&) {
    return fmt::format("{}%,{} year,2022-02-{:02},{}", row % 3 * 5, row % 2 == 0 ? "One" : "Two",
                       row % 28 + 1, row % 5 == 0 ? "yes" : "no");
  }));
  const BayesianNetwork network = Learn(table, {}, "y").network;
  EXPECT_THAT(network.Query("y", {{"off", "5%"}, {"plan", "Two_year"}}, context_).given,
              ElementsAre(Pair("off", "0.05"), Pair("plan", "Two year")));
  EXPECT_THAT(Refusal([&] { Chance(network, {{"day", "2022-02-31"}}); }), HasSubstr("a date"));
}

TEST_F(Networks, ImportanceWorkedByHand) {
  // The effects are 0.4 and 0.2, so the variances are 0.04 and 0.01.
  const NetworkSummary summary = Learn(TwoCauses(), {}, "y").summary;
  ASSERT_EQ(summary.drivers.size(), 2);
  EXPECT_EQ(summary.drivers[0].column, "a");
  EXPECT_NEAR(summary.drivers[0].importance, 0.8, 1e-12);
  EXPECT_NEAR(summary.drivers[1].importance, 0.2, 1e-12);
  EXPECT_EQ(summary.drivers[0].levels.at(1).Rate(), 0.6);
  EXPECT_EQ(summary.segments.at(0).description, "a is a1 and b is b1");
  EXPECT_EQ(summary.segments.at(0).rows, 200);
  EXPECT_EQ(summary.segments.at(0).positives, 140);
}

TEST_F(Networks, ATargetMayHaveManyLevels) {
  const Table table = ReadText(MakeCsv("x,noise,y", 3000, [](size_t, Dice& dice) {
    const int x = dice.Below(4);
    return fmt::format("x{},n{},y{}", x, dice.Below(3), dice.Below(2) == 0 ? x : dice.Below(4));
  }));
  const NetworkLearning learning = Learn(table, {}, "y");
  EXPECT_THAT(learning.summary.graph.blanket, ElementsAre("x"));
  EXPECT_THAT(learning.network.Query("y", {{"x", "x2"}}, context_).levels,
              Contains(Pair("y2", testing::DoubleNear(0.625, 0.05))));
}

TEST_F(Networks, AStrongArcIsInEveryBootstrapSampleAndNoiseInFew) {
  const Stability stability =
      Learn(TwoCauses(), {.structure = "pc", .bootstrap = 50}, "y").summary.bootstrap;
  EXPECT_THAT(stability.arcs, ElementsAre(1, 1));
  EXPECT_EQ(stability.blanket.at("a"), 1);
  EXPECT_LT(stability.blanket.contains("noise") ? stability.blanket.at("noise") : 0, 0.1);
}

TEST_F(Networks, ResamplingDoesNotMakeAManyLevelledColumnLookRelated) {
  const Table table = ReadText(MakeCsv("noise,y", 3000, [](size_t, Dice& dice) {
    const int level = dice.Below(60);
    return fmt::format("v{},{}", level, dice.Below(2) == 0 ? "yes" : "no");
  }));
  // The uncorrected statistic, twice its 59 degrees of freedom on average, passes nine times in
  // ten.
  Stability stability = Learn(table, {.structure = "pc", .bootstrap = 200}, "y").summary.bootstrap;
  EXPECT_LT(stability.blanket["noise"], 0.25);
}

TEST_F(Networks, AnArcThatRestsOnOneCustomerIsFoundWheneverThatCustomerIsDrawn) {
  Table table = ReadText(CountedCsv("x,y", {{"q,yes", 10}, {"p,no", 199}}));
  table.columns[1].spec.role = Role::kTarget;
  Groups groups = AllRows(209);
  std::fill_n(groups.begin(), 10, 0);
  const NetworkLearner learner(NetworkColumns(table, &table.columns[1]), AllRows(209), groups,
                               {.structure = "pc"}, context_);
  BootstrapCounts counts = Bootstrap(learner, 4000, context_, [](double) {});
  // Three standard errors.
  EXPECT_NEAR(static_cast<double>(counts.members[0]) / 4000, 1 - std::pow(0.995, 200), 0.023);
  EXPECT_EQ((counts.arcs[{0, 1}]), counts.members[0]);
}

TEST_F(Networks, ManyParentsAreStoredSparselyAndRefusedInFull) {
  const Table table = ReadText(MakeCsv("a,b,c,d,e,y", 2000, [](size_t, Dice& dice) {
    std::string line;
    for (int i = 0; i < 6; ++i) line += fmt::format("{}v{}", i == 0 ? "" : ",", dice.Below(20));
    return line;
  }));
  const BayesianNetwork network =
      Learn(table, {.require = {{"a", "y"}, {"b", "y"}, {"c", "y"}, {"d", "y"}, {"e", "y"}}})
          .network;
  EXPECT_LT(network.Serialize().size(), 1'000'000);
  EXPECT_THAT(Refusal([&] { std::ignore = network.Export(NetworkFormat::kBif); }),
              HasSubstr("the table of \"y\""));
}

TEST_F(Networks, TheBlanketClassifierNeedsOnlyItsOwnColumns) {
  const Training training =
      Train(TwoCauses(20), {.target = "y"}, {.classifier = "blanket"}, context_);
  EXPECT_THAT(training.summary.columns_used, ElementsAre("a", "b"));
  training.model.Save(scratch_.Path("model"));
  const std::vector<double> risks =
      Scores(ChurnModel::Load(scratch_.Path("model")),
             scratch_.Write("new.csv", "b,a\nb0,a0\nb1,a1\n,a1\nnew,a1\n"))
          .Get("churn_probability")
          .numbers;
  EXPECT_THAT(risks, testing::Pointwise(testing::DoubleNear(0.03), {0.1, 0.7, 0.6, 0.6}));
  EXPECT_EQ(risks[2], risks[3]);
}

}  // namespace
}  // namespace churnlab

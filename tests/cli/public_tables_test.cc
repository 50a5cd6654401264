// Checks on tables that may not be redistributed. docs/results.md says where they come from; the
// tests skip unless they lie in ../shared/data beside the repository.

#include "churnlab/campaign.h"
#include "churnlab/lifetime.h"
#include "churnlab/network.h"
#include "math/metrics/metrics.h"

#include "data/dataset/splits.h"
#include "support/support.h"

namespace churnlab {
namespace {

using testing::Ge;
using testing::Le;
using testing::StartsWith;

class PublicTables : public TableTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(Path("telco.csv")))
      GTEST_SKIP() << "The public tables are not in " << Path("");
  }
  static std::string Path(const std::string& name) { return CHURNLAB_SHARED "/data/" + name; }
  Table Read(const std::string& name) { return ReadTable(Path(name), {}, context_); }

  // Columns that are neither features nor the target.
  Texts SetAside(const std::string& name) {
    Texts names;
    for (const ColumnSummary& column : Inspect(Read(name), {}, context_).columns) {
      if (column.role != Role::kFeature && column.role != Role::kTarget)
        names.push_back(column.name);
    }
    return names;
  }
};

TEST_F(PublicTables, OnlyIdentifiersAndLeaksAreSetAside) {
  EXPECT_THAT(SetAside("telco.csv"), ElementsAre("customerID"));
  EXPECT_THAT(SetAside("bank.csv"),
              ElementsAre("CLIENTNUM", StartsWith("Naive_Bayes_"), StartsWith("Naive_Bayes_")));
  EXPECT_THAT(SetAside("ecommerce.xlsx"), ElementsAre("CustomerID"));
  EXPECT_THAT(SetAside("default.csv"), ElementsAre("ID"));
  EXPECT_THAT(SetAside("magic.csv"), ElementsAre("unnamed"));
  for (const char* name : {"spss-telco.sav", "adult.csv", "shoppers.csv"})
    EXPECT_THAT(SetAside(name), IsEmpty()) << name;
  EXPECT_EQ(Inspect(Read("spss-telco.sav"), {}, context_).positives, 274);
}

TEST_F(PublicTables, TelcoScoresGiveTheReportedAuc) {
  const Table table = Read("telco.csv");
  EXPECT_EQ(FindDistinct(table.Get("TotalCharges")).missing, 11);
  EXPECT_EQ(table.Get("TotalCharges").spec.type, ColumnType::kNumber);
  const Analysis analysis =
      Analyze(table, {.train = {.network = {.bootstrap = 0}, .generator = {.generator = "smote"}}},
              context_);
  WriteTable(analysis.scores, scratch_.Path("scores.csv"));
  Labels labels;
  for (const std::string& cell : Cells(table.Get("Churn"))) labels.push_back(cell == "Yes" ? 1 : 0);
  const double auc =
      Auc(ReadTable(scratch_.Path("scores.csv"), {}, context_).Get("churn_probability").numbers,
          labels);
  EXPECT_THAT(auc, AllOf(Ge(0.845), Le(0.86)));
  EXPECT_DOUBLE_EQ(auc, analysis.summary.training.metrics.auc.value);
}

TEST_F(PublicTables, TheTelcoBlanketIsSmallAndPredictsWell) {
  const TrainingSummary summary =
      Train(Read("telco.csv"), {}, {.classifier = "blanket"}, context_).summary;
  EXPECT_GE(summary.metrics.auc.value, 0.83);
  EXPECT_LE(summary.metrics.log_loss.value, 0.44);
  EXPECT_LE(summary.columns_used.size(), 8);
}

TEST_F(PublicTables, EveryPublishedNetworkOpensAndAnswers) {
  size_t opened = 0;
  for (const auto& file : std::filesystem::directory_iterator(Path("networks"))) {
    const BayesianNetwork network = BayesianNetwork::Load(file.path());
    const std::string first = network.graph().nodes.at(0);
    double sum = 0;
    for (const auto& [level, probability] : network.Query(first, {}, context_).levels)
      sum += probability;
    EXPECT_NEAR(sum, 1, 1e-12) << file;
    ++opened;
  }
  EXPECT_GT(opened, 0);
}

TEST_F(PublicTables, BankScoresWellWithoutItsLeaks) {
  EXPECT_THAT(Train(Read("bank.csv"), {}, {}, context_).summary.metrics.auc.value,
              AllOf(Ge(0.991), Le(0.997)));
}

TEST_F(PublicTables, CdnowsBaselinesAreThoseOfOtherPrograms) {
  const LogOptions logs{.sources = {{Path("cdnow.txt")}}, .horizon = "90d"};
  const TableSummary table = InspectLogs(logs, {}, context_);
  const Baselines found = table.log.value().baselines.value();
  EXPECT_EQ(found.rows, 23'570);
  EXPECT_NEAR(found.recency.auc.value().value, 0.828, 0.002);
  EXPECT_NEAR(found.bg_nbd.auc.value().value, 0.830, 0.002);
  EXPECT_NEAR(found.bg_nbd.active_auc.value().value, 0.721, 0.005);
}

// The figures are those of lifelines 0.30.
TEST_F(PublicTables, RossisCoxModelIsThatOfOtherPrograms) {
  const std::vector<std::pair<double, double>> expected = {
      {-0.37942, 0.19138}, {-0.05744, 0.02200}, {0.31390, 0.30799}, {-0.14980, 0.21222},
      {-0.43370, 0.38187}, {-0.08487, 0.19576}, {0.09150, 0.02865}};
  const LifetimeSummary summary =
      FitLifetimes(Read("rossi.csv"), {.target = "arrest"}, {}, context_).summary;
  ASSERT_EQ(summary.cox.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(summary.cox[i].coefficient, expected[i].first, 1e-4);
    EXPECT_NEAR(summary.cox[i].standard_error, expected[i].second, 1e-4);
  }
}

TEST_F(PublicTables, TelcosCurvesAreAsGoodAsOtherPrograms) {
  const LifetimeSummary summary = FitLifetimes(Read("telco.csv"), {}, {}, context_).summary;
  const Estimate year = summary.curves.all.points.at(12).share;
  EXPECT_NEAR(year.value, 0.8432, 1e-4);
  EXPECT_NEAR(year.low, 0.8342, 1e-4);
  EXPECT_NEAR(year.high, 0.8518, 1e-4);
  EXPECT_THAT(summary.metrics.concordance.value, AllOf(Ge(0.862), Le(0.875)));
  EXPECT_THAT(summary.metrics.integrated_brier.value, Le(0.0867));
}

TEST_F(PublicTables, CdnowsSampleGivesThePublishedParameters) {
  const BuyingSummary summary =
      FitBuyers({{{Path("cdnow-sample.txt")}}, "39w"}, {.as_of = "1997-09-30"}, 0, context_)
          .summary;
  const auto [r, alpha, a, b] = summary.purchases;
  const auto [p, q, v] = summary.spend.value();
  EXPECT_THAT((std::vector{r / 0.243, alpha / 4.414, a / 0.793, b / 2.426, p / 6.25, q / 3.744,
                           v / 15.44, summary.forecast.purchases / 1653}),
              Each(testing::DoubleNear(1, 0.01)));
}

TEST_F(PublicTables, HillstromsEmailsHaveTheirKnownEffectsOnVisits) {
  const CampaignEffects effects = MeasureCampaign(
      Read("hillstrom.csv"), {.target = "visit", .treatment = {"treatment"}}, {}, context_);
  EXPECT_TRUE(effects.checks.randomised);
  EXPECT_THAT(effects.checks.later_columns, ElementsAre("conversion", "spend"));
  std::vector<double> points;
  for (const ArmEffect& arm : effects.arms)
    points.insert(points.end(),
                  {100 * arm.effect.value, 100 * arm.effect.low, 100 * arm.effect.high});
  EXPECT_THAT(points, testing::Pointwise(testing::DoubleNear(0.02),
                                         {7.659, 6.995, 8.323, 4.523, 3.889, 5.157}));
}

TEST_F(PublicTables, EcommerceCopiesDoNotInflateTheAuc) {
  EXPECT_THAT(Train(Read("ecommerce.xlsx"), {}, {}, context_).summary.metrics.auc.value,
              AllOf(Ge(0.87), Le(0.92)));
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("near copies")));
}

}  // namespace
}  // namespace churnlab

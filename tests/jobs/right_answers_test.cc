#include <fmt/format.h>

#include "data/table/collector.h"
#include "report/findings.h"
#include "support/support.h"

namespace churnlab {
namespace {

class RightAnswers : public TableTest {
 protected:
  static std::string Accounts(size_t rows = 400) {
    return MakeCsv("account,plan,calls,MonthlyFee,churned", rows, [](size_t row, Dice& dice) {
      const int plan = dice.Below(3);
      const int calls = dice.Below(3);
      const int fee = 20 + dice.Below(60);
      const bool left = dice.Normal() + 0.8 * plan - (calls == 1 ? 0 : 0.5) > 1.2;
      return fmt::format("AB-{},p{},{},{},{}", 1000 + row, plan, calls, fee, left ? "yes" : "no");
    });
  }

  ScoringSummary Score(const std::string& text, const CampaignOptions& options = {}) {
    if (!model_)
      model_ = Train(ReadText(Accounts()), {}, {.classifier = "xgboost"}, context_).model;
    scores_ = {};
    return model_->Score(*OpenTable(scratch_.Write("today.csv", text), {}, context_), options,
                         scores_, context_);
  }

  static std::string Rows(const std::string& text) { return text.substr(text.find('\n') + 1); }
  static std::string Replaced(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
      text.replace(at, from.size(), to);
    return text;
  }

  std::optional<ChurnModel> model_;
  TableCollector scores_;
};

TEST_F(RightAnswers, ADoubledExportContactsNobodyTwiceAndFailsTheCheck) {
  const ScoringSummary once = Score(Accounts());
  const ScoringSummary twice = Score(Accounts() + Rows(Accounts()));
  ASSERT_GT(once.campaign.contacts, 0);
  EXPECT_EQ(twice.campaign.contacts, once.campaign.contacts);
  EXPECT_EQ(scores_.table.rows(), 800);
  EXPECT_TRUE(once.Passes());
  EXPECT_FALSE(twice.Passes());
}

TEST_F(RightAnswers, NobodyIsMarkedWhomALaterRowShowsToHaveLeft) {
  EXPECT_EQ(Score(Accounts() + Rows(Replaced(Accounts(), ",no", ",yes"))).campaign.contacts, 0);
}

TEST_F(RightAnswers, TotalsAndSubtotalsGetNoScore) {
  const std::string text =
      "account,plan,calls,MonthlyFee\nA,p0,1,20\nB,p0,2,30\nNorth Total,,3,50\n"
      "C,p1,1,25\nD,p2,1,35\nSouth Total,,2,60\n,,5,110\n";
  Score(text);
  EXPECT_THAT(Cells(scores_.table.Get("account")), ElementsAre("A", "B", "C", "D"));
  EXPECT_EQ(ReadText(text).rows(), 4);
}

TEST_F(RightAnswers, NoReasonSetsAValueBesideItself) {
  Score(Accounts());
  const Texts lines = Lines(scores_.table);
  EXPECT_THAT(lines,
              AllOf(Contains(HasSubstr("calls is 1")), Each(Not(HasSubstr("is 1 (typical: 1)")))));
}

TEST_F(RightAnswers, AColumnThatTheModelReliesOnIsRefusedIfMuchOfItIsUnknown) {
  for (const std::string& text :
       {Replaced(Accounts(), ",p2,", ",two,"),
        Replaced(Replaced(Replaced(Accounts(), ",p0,", ",,"), ",p1,", ",,"), ",p2,", ",,")})
    EXPECT_THAT(Refusal([&] { Score(text); }),
                AllOf(HasSubstr("\"plan\""), HasSubstr("relies on")));
}

TEST_F(RightAnswers, ADoNotContactListMatchesWithoutHyphensOrIsRefused) {
  const auto list = [&](const std::string& text) {
    return ReadList(scratch_.Write("list.csv", text), {}, context_);
  };
  EXPECT_EQ(Score(Replaced(Accounts(), ",yes", ",no"), {.exclude = list("AB1001\nab 1002\n")})
                .campaign.excluded,
            2);
  EXPECT_THAT(Refusal([&] { Score(Accounts(), {.exclude = list("1001\n1002\n")}); }),
              HasSubstr("protect nobody"));
}

TEST_F(RightAnswers, AMonthlyValueCountsForAYearAndSaysSo) {
  const auto gain = [&](const MoneyOptions& money) {
    return Score(Accounts(), {.money = money, .top = 10}).campaign.expected_gain.value;
  };
  EXPECT_NEAR(gain({.value = "MonthlyFee"}), 12 * gain({.value = "MonthlyFee", .months = 1}), 0.01);
  EXPECT_NEAR(gain({.value = "50", .months = 3}), gain({.value = "150"}), 0.01);
  const Analysis analysis = Analyze(ReadText(Accounts()),
                                    {.train = {.classifier = "logistic",
                                               .network = {.bootstrap = 0},
                                               .generator = {.steps = 1, .layers = {4}}},
                                     .campaign = {.money = {"MonthlyFee", 1, 0.2}, .top = 7}},
                                    context_);
  EXPECT_EQ(analysis.summary.earnings.profit.value_or(Profit()).contacts, 7);
  EXPECT_THAT(TextsOf(Findings(analysis.summary)),
              Contains(HasSubstr("20% of leavers (assumed), for 12 months")));
}

TEST_F(RightAnswers, ManyLevelsAreLearntAndNoiseInThemIsNot) {
  const auto train = [&](double effect) {
    const std::string text = MakeCsv("branch,x,churned", 4000, [&](size_t row, Dice& dice) {
      const double x = dice.Normal();
      return fmt::format("B{},{:.2f},{}", row % 200, x,
                         effect * Dice(row % 200, 5).Normal() + dice.Normal() > 0.8 ? 1 : 0);
    });
    const Training trained = Train(ReadText(text), {}, {.classifier = "xgboost"}, context_);
    const std::string path = scratch_.Write("t.csv", text);
    EXPECT_EQ(Lines(Scores(ChurnModel::Deserialize(trained.model.Serialize()), path)),
              Lines(Scores(trained.model, path)));
    return trained.summary.metrics.auc.value;
  };
  // Knowing each branch's true effect gives about 0.80, and the 63 commonest alone 0.64.
  EXPECT_GT(train(0.8), 0.74);
  EXPECT_NEAR(train(0), 0.5, 0.035);
}

TEST_F(RightAnswers, ANearlyPerfectModelLeadsWithTheFewColumnsThatMakeIt) {
  const Table table = ReadText(MakeCsv("a,billed,b,paid,churned", 1200, [](size_t, Dice& dice) {
    const int billed = dice.Below(12);
    const bool left = dice.Below(3) == 0;
    const double a = dice.Normal();
    return fmt::format("{:.2f},{},{},{},{}", a, billed, dice.Below(9),
                       left ? (billed + 11) % 12 : billed, left ? 1 : 0);
  }));
  const TrainingSummary summary = Train(table, {}, {.classifier = "xgboost"}, context_).summary;
  EXPECT_THAT(summary.near_perfection.value_or(NearPerfection()).columns,
              testing::UnorderedElementsAre("billed", "paid"));
  EXPECT_THAT(Findings(summary).front().text, HasSubstr("Do not trust"));
}

TEST_F(RightAnswers, WeightsCountInTheRateTheRisksAndTheMetrics) {
  for (const double unit : {1.0, 0.37}) {
    const std::string text = MakeCsv("x,w,churned", 600, [&](size_t row, Dice& dice) {
      const bool left = row % 2 == 0;
      return fmt::format("{:.2f},{},{}", dice.Normal() + (left ? 1 : 0), unit * (left ? 1 : 3),
                         left ? 1 : 0);
    });
    Table table = ReadText(text);
    // As an SPSS file names it.
    if (unit == 1) table.weight = "w";
    const Training trained =
        Train(table, {.weight = unit == 1 ? "" : "w"}, {.classifier = "logistic"}, context_);
    EXPECT_EQ(4 * trained.summary.table.positives, trained.summary.table.labelled);
    EXPECT_THAT(trained.summary.columns_used, ElementsAre("x"));
    EXPECT_NEAR(trained.summary.metrics.mean_risk, 0.25, 0.03);
    EXPECT_NEAR(
        trained.model.Evaluate(*OpenTable(table, context_), {}, context_).metrics.ChurnRate(), 0.25,
        0.01);
  }
  EXPECT_THAT(
      Refusal([&] { Inspect(ReadText("w,churn\n1,0\n-1,1\n2,1\n"), {.weight = "w"}, context_); }),
      HasSubstr("--weight"));
}

}  // namespace
}  // namespace churnlab

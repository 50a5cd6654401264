#include <fmt/format.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "base/random/stream.h"
#include "churnlab/error.h"
#include "data/table/columns.h"
#include "report/render.h"
#include "report/study_page.h"
#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;

class Studies : public TableTest {
 protected:
  static StudyOptions Quick() {
    return {.classifiers = {"xgboost", "logistic"},
            .scales = {1, 2},
            .repeats = 2,
            .generator = {.steps = 30, .batch = 128, .layers = {16}}};
  }
  static std::string Figures(const StudySummary& study) { return ToJson(study, {}); }

  Table customers_ = SimulateCustomers(700, 1);
};

TEST_F(Studies, ShuffledLabelsShowNoSkillAndRecommendReal) {
  const std::string target = Inspect(customers_, {}, context_).target;
  for (Column& column : customers_.columns) {
    if (column.spec.name == target) Shuffle(column.codes, {4, Purpose::kFolds});
  }
  StudyOptions options = Quick();
  options.classifiers = {"xgboost", "weak"};
  const StudySummary study = Study(customers_, {}, options, context_);
  // Real and weighted, and ten for each generator; for five classifiers and the weak ones' mean.
  ASSERT_EQ(study.results.size(), 22 * 6);
  for (const StudyResult& result : study.results)
    EXPECT_LE(result.auc.low, 0.5)
        << result.trial.generator << ' ' << result.trial.strategy << ' ' << result.trial.classifier;
  EXPECT_EQ(study.results[study.recommended].trial.strategy, "real");
}

TEST_F(Studies, ARealGainIsRecommendedAndTheMeanIsOfTheFourWeakOnes) {
  StudyOptions options{.generators = {"diffusion"},
                       .strategies = {"blend"},
                       .classifiers = {"tree"},
                       .scales = {10},
                       .repeats = 5,
                       .train_rows = 300,
                       .generator = {.steps = 300, .batch = 128, .layers = {32}}};
  const StudySummary lone = Study(SimulateCustomers(5000, 1), {}, options, context_);
  const StudyResult& blend = lone.results.at(lone.recommended);
  EXPECT_EQ(blend.trial.strategy, "blend");
  EXPECT_NEAR(blend.auc_gain.value, blend.auc.value - lone.results[0].auc.value, 1e-12);

  const StudySummary weak =
      Study(customers_, {}, {.strategies = {"real"}, .classifiers = {"weak"}}, context_);
  ASSERT_EQ(weak.results.size(), 5);
  double sum = 0;
  for (size_t i = 0; i < 4; ++i) sum += weak.results[i].raw_log_loss.value;
  EXPECT_EQ(weak.results[4].trial.classifier, "weak-mean");
  EXPECT_NEAR(weak.results[4].raw_log_loss.value, sum / 4, 1e-12);
}

// Cancels a job when a given activity starts.
struct StopAt final : Observer {
  explicit StopAt(std::string words) : activity_words(std::move(words)) {}
  void OnProgress(std::string_view activity, double /*fraction*/) override {
    if (activity.find(activity_words) != std::string_view::npos) reached = true;
  }
  [[nodiscard]] bool Cancelled() const override { return reached; }

  std::string activity_words;
  std::atomic<bool> reached = false;
};

TEST_F(Studies, ResumeWhereTheyStoppedWithTheSameResult) {
  StudyOptions options = Quick();
  const std::string whole = Figures(Study(customers_, {}, options, context_));
  options.progress_folder = scratch_.Path("progress");
  StopAt first("2 of 2, diffusion: classifiers");
  Context interrupted(0, 2, &first);
  EXPECT_THROW(Study(customers_, {}, options, interrupted), Interrupted);
  const Texts saved = scratch_.List("progress");
  ASSERT_GT(saved.size(), 30);

  // Another seed's study neither uses that work nor removes it.
  Context other(1, 2);
  Context fresh(1, 2);
  EXPECT_EQ(Figures(Study(customers_, {}, options, other)),
            Figures(Study(customers_, {}, Quick(), fresh)));
  EXPECT_EQ(scratch_.List("progress"), saved);

  StopAt second("diffusion: training");
  Context resumed(0, 1, &second);
  EXPECT_EQ(Figures(Study(customers_, {}, options, resumed)), whole);
  EXPECT_THAT(scratch_.List(), IsEmpty());
}

TEST_F(Studies, DamagedProgressIsDoneAgain) {
  StudyOptions options = Quick();
  options.generators = {"smote"};
  const std::string whole = Figures(Study(customers_, {}, options, context_));
  options.progress_folder = scratch_.Path("progress");
  StopAt stop("2 of 2");
  Context interrupted(0, 2, &stop);
  EXPECT_THROW(Study(customers_, {}, options, interrupted), Interrupted);
  for (const std::string& name : scratch_.List("progress"))
    scratch_.Write("progress/" + name, "PK");
  EXPECT_EQ(Figures(Study(customers_, {}, options, context_)), whole);
}

TEST_F(Studies, ThePageShowsTheTablesTextAsTextAndWaterfallsCoverEveryColumn) {
  const Table table = ReadText(MakeCsv("<i>x,plan,churned", 400, [](size_t, Dice& dice) {
    const double x = dice.Normal();
    const int plan = dice.Below(2);
    return fmt::format("{:.2f},<i>{},{}", x, plan, x + dice.Normal() > 0.7 ? "yes" : "no");
  }));
  const StudySummary study = Study(table, {}, Quick(), context_);
  ASSERT_EQ(study.shap.size(), 2);
  const ModelComparison& smote = study.shap[1];
  EXPECT_EQ(smote.importance.at(0).column, "<i>x");
  EXPECT_GT(smote.importance[0].synthetic, smote.importance.at(1).synthetic);
  EXPECT_EQ(smote.shared, 1);
  ASSERT_EQ(smote.synthetic.steps.size(), 2);
  // A churner's own number is not shown.
  EXPECT_EQ(smote.real.steps[0].value, "high");
  EXPECT_EQ(smote.synthetic.steps[0].value, "high");
  EXPECT_NEAR(smote.synthetic.steps[0].contribution, smote.real.steps[0].contribution, 1);
  const std::string page = ToHtml(study);
  for (const char* shown : {"&#60;i&#62;x", "Fake_Best"})
    EXPECT_NE(page.find(shown), std::string::npos) << shown;
  for (const char* absent : {"<i>", "nan,"})
    EXPECT_EQ(page.find(absent), std::string::npos) << absent;
}

TEST_F(Studies, EveryStrategyShipsAsAModelThatScoresTheSameWhenLoaded) {
  WriteTable(SimulateCustomers(50, 2), scratch_.Path("new.csv"));
  for (const char* strategy : {"weighted", "fake", "fake-positive", "fake-positive-balanced",
                               "merged-balanced", "real-plus-hard", "blend", "auto"}) {
    const Training training = Train(
        customers_, {}, {"logistic", strategy, {}, {.generator = "smote"}, /*scale=*/1}, context_);
    EXPECT_GT(training.summary.metrics.auc.low, 0.6) << strategy;
    EXPECT_NE(training.summary.chosen_strategy, "auto");
    training.model.Save(scratch_.Path("model"));
    EXPECT_EQ(Lines(Scores(ChurnModel::Load(scratch_.Path("model")), scratch_.Path("new.csv"))),
              Lines(Scores(training.model, scratch_.Path("new.csv"))))
        << strategy;
  }
}

TEST_F(Studies, TheCommandWritesItsKeysAndRefusesWhatItLacks) {
  WriteTable(customers_, scratch_.Path("t.csv"));
  const ShellResult done = RunShell(
      scratch_, "churnlab study t.csv --paper --generators smote --scales 1 --out o --json");
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.err, AllOf(HasSubstr("Expected time"), HasSubstr("CatBoost")));
  EXPECT_THAT(scratch_.List("o"), ElementsAre("study.html", "study.json"));
  const json document = json::parse(done.out);
  EXPECT_EQ(document.at("results").size(), 6 * 6);
  EXPECT_TRUE(document.at("recommended").is_string());
  const json& fake = document.at("results").at(1);
  EXPECT_EQ(fake.at("generator"), "smote");
  EXPECT_EQ(fake.at("scale"), 1);
  for (const char* key : {"auc", "accuracy", "log_loss", "f1", "auc_gain"})
    EXPECT_LT(fake.at(key).at("low"), fake.at(key).at("high")) << key;

  for (const auto& [options, words] :
       std::map<std::string, std::string>{{"--classifiers catboost", "Python package"},
                                          {"--generators gan", "ctabgan"},
                                          {"--strategies reel", "--strategies"},
                                          {"--scales 0", "--scales"},
                                          {"--scales 100000", "500,000,000 cells"}}) {
    const ShellResult refused = RunShell(scratch_, "churnlab study t.csv --out none " + options);
    EXPECT_EQ(refused.status, 2) << options;
    EXPECT_THAT(refused.err, HasSubstr(words));
  }
  EXPECT_THAT(scratch_.List(), Not(Contains("none")));
}

}  // namespace
}  // namespace churnlab

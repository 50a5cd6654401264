#include <fmt/format.h>

#include <numeric>

#include "analysis/screening/screening.h"
#include "churnlab/error.h"
#include "data/dataset/validation_plan.h"
#include "data/table/collector.h"
#include "jobs/train.h"
#include "models/synth/generator.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Jobs : public TableTest {
 protected:
  Analysis Quickly(const Table& table, const RoleOptions& roles = {}) {
    return Analyze(table, {.roles = roles, .train = {.generator = {.steps = 5, .layers = {8}}}},
                   context_);
  }
  std::string Saved(const Table& table) {
    WriteTable(table, scratch_.Path("saved.csv"));
    return scratch_.Path("saved.csv");
  }

  // Twelve months of 150 customers. From month 10 on, the usage of those who leave is reversed.
  Table Snapshots() {
    return ReadText(MakeCsv("customer,month,usage,churn", 1800, [](size_t row, Dice& dice) {
      const size_t month = 1 + row / 150;
      const bool left = dice.Below(5) == 0;
      return fmt::format("C{},2023-{:02},{:.3f},{}", row % 150, month,
                         dice.Normal() + (left == (month < 10) ? 1.2 : 0), left);
    }));
  }
};

TEST_F(Jobs, AModelOfASampleByOutcomeFitsAllTheCustomers) {
  const Table all = SimulateCustomers(20'000, 1);
  const std::string fresh = Saved(SimulateCustomers(20'000, 2));
  for (const auto& [thinned, weight] : {std::pair(0, 6.0), std::pair(1, 1 / 6.0)}) {
    RowList rows = AllRows(all.rows());
    const int32_t code = thinned;
    std::erase_if(
        rows, [&](size_t row) { return all.Get("churned").codes[row] == code && row % 6 != 0; });
    const Training training =
        Train(Take(all, rows), {}, {.classifier = "logistic", .stayer_weight = weight}, context_);
    const ChurnModel model = ChurnModel::Deserialize(training.model.Serialize());
    const Metrics later = model.Evaluate(*OpenTable(fresh, {}, context_), {}, context_).metrics;
    EXPECT_NEAR(later.mean_risk, static_cast<double>(later.positives) / 20'000, 0.015);
    EXPECT_NEAR(training.summary.metrics.log_loss.value, later.log_loss.value, 0.03);
    const std::vector<double> contacts = Scores(model, fresh).Get("contact").numbers;
    // A tenth of all, less those of them who have left.
    EXPECT_THAT(std::accumulate(contacts.begin(), contacts.end(), 0.0),
                AllOf(testing::Gt(300), testing::Lt(1200)));
  }
  EXPECT_THAT(context_.warnings(), Not(Contains(HasSubstr("drifted"))));
  EXPECT_THAT(Refusal([&] { Train(all, {}, {.stayer_weight = 0}, context_); }),
              HasSubstr("--stayer-weight"));
  EXPECT_THAT(Refusal([] { ChurnModel::Deserialize("junk"); }), HasSubstr("not a churnlab model"));
}

TEST_F(Jobs, MetricsThatRestOnFewChurnersAtTheTrueRateAreWarnedOf) {
  Train(SimulateCustomers(600, 1), {}, {.classifier = "logistic", .stayer_weight = 50}, context_);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("At the true churn rate")));
}

TEST_F(Jobs, EvaluateResamplesByTheSavedGroup) {
  const auto rows = [&](size_t count, size_t copies) {
    return ReadText(MakeCsv("home,fee,churned", count, [&](size_t row, Dice&) {
      Dice dice(row / copies);
      const double fee = dice.Normal();
      return fmt::format("H{},{:.3f},{}", row / copies, fee, dice.Normal() < fee);
    }));
  };
  const Training training =
      Train(rows(300, 1), {.group = "home"}, {.classifier = "logistic"}, context_);
  const ChurnModel model = ChurnModel::Deserialize(training.model.Serialize());
  const auto width = [&](size_t copies) {
    const Metric auc =
        model.Evaluate(*OpenTable(rows(100 * copies, copies), context_), {}, context_).metrics.auc;
    return auc.high - auc.low;
  };
  EXPECT_GT(width(16), 0.7 * width(1));
}

TEST_F(Jobs, SamplingMayStartAtAnyRow) {
  for (const std::string& name : GeneratorNames()) {
    const Synthesizer synthesizer =
        FitSynthesizer(SimulateCustomers(300, 1), {}, {name, 3, 64, {8}}, context_);
    TableCollector whole;
    TableCollector parts;
    synthesizer.Sample({.rows = 2500, .sampling_steps = 4}, whole, context_);
    for (const size_t first : {0, 1250})
      synthesizer.Sample({.rows = 1250, .sampling_steps = 4, .first_row = first}, parts, context_);
    EXPECT_TRUE(Lines(parts.table) == Lines(whole.table)) << name;
  }
}

TEST_F(Jobs, CrossValidatedMetricsHoldOnNewCustomersAndRisksAreCalibrated) {
  const Training training = Train(SimulateCustomers(3000, 1), {}, {}, context_);
  const std::string fresh = Saved(SimulateCustomers(20'000, 2));
  const Metrics later =
      training.model.Evaluate(*OpenTable(fresh, {}, context_), {}, context_).metrics;
  EXPECT_GT(later.auc.value, 0.79);
  EXPECT_NEAR(training.summary.metrics.auc.value, later.auc.value, 0.025);
  const std::vector<double> risks = Scores(training.model, fresh).Get("churn_probability").numbers;
  EXPECT_NEAR(std::accumulate(risks.begin(), risks.end(), 0.0) / 20'000,
              static_cast<double>(later.positives) / 20'000, 0.02);
}

TEST_F(Jobs, ARandomTargetShowsNoSkillEvenWhenCustomersRepeat) {
  const Table table = ReadText(MakeCsv("a,b,c,d,churn", 1200, [](size_t row, Dice&) {
    Dice dice(row % 400);
    std::string line;
    for (int i = 0; i < 4; ++i) line += fmt::format("{:.4f},", dice.Normal());
    return line + std::to_string(dice.Below(2));
  }));
  EXPECT_LT(Train(table, {}, {}, context_).summary.metrics.auc.low, 0.52);
}

TEST_F(Jobs, AFoldsRisksDoNotDependOnItsOwnRows) {
  Dataset dataset = Screen(SimulateCustomers(500, 1), {}, TargetNeed::kRequired, context_);
  const RowList fold = PlanValidation(dataset, 0).splits[2].held_out;
  const std::vector<double> before = TrainDataset(dataset, {}, context_).validation.risks;
  for (size_t i = 1; i < fold.size(); ++i) dataset.table.columns[2].numbers[fold[i]] += 500;
  const std::vector<double> after = TrainDataset(dataset, {}, context_).validation.risks;
  EXPECT_EQ(after[fold[0]], before[fold[0]]);
  EXPECT_NE(after, before);
}

TEST_F(Jobs, TimeValidatesForwardOnOtherCustomers) {
  const Dataset dataset = Screen(Snapshots(), {.time = "month"}, TargetNeed::kRequired, context_);
  const ValidationPlan plan = PlanValidation(dataset, 0);
  EXPECT_EQ(plan.tested_from, "2023-10");
  EXPECT_EQ(plan.tested.size(), 450);
  for (const Split& split : plan.splits) {
    EXPECT_LT(split.train.back(), 9 * 150);
    const Groups held_out = Take(dataset.customers.groups, split.held_out);
    for (const size_t row : split.train)
      ASSERT_EQ(std::count(held_out.begin(), held_out.end(), dataset.customers.groups[row]), 0);
  }
  EXPECT_LT(TrainDataset(dataset, {}, context_).training.summary.metrics.auc.high, 0.4);
  EXPECT_EQ(Train(Snapshots(), {}, {}, context_).summary.tested_from, "2023-10");
  EXPECT_GT(Train(Snapshots(), {.keep = {"month"}}, {}, context_).summary.metrics.auc.low, 0.7);
}

TEST_F(Jobs, TimeNeedsPeriodsInAKnownOrder) {
  EXPECT_THAT(
      Refusal([&] { Train(SimulateCustomers(300, 1), {.time = "contract"}, {}, context_); }),
      HasSubstr("--time needs"));
}

TEST_F(Jobs, AnalysisScoresEveryRowAndContactsTheRiskiestWhoHaveNotLeft) {
  Table table = SimulateCustomers(600, 1);
  for (size_t row = 0; row < 40; ++row) table.columns.back().codes[row] = kMissingCode;
  const Analysis analysis = Quickly(table);
  EXPECT_EQ(Cells(analysis.scores.Get("customer_id")), Cells(table.Get("customer_id")));
  EXPECT_EQ(analysis.summary.training.metrics.rows, 560);
  EXPECT_EQ(analysis.synthetic.rows(), 600);
  const Texts left = Cells(table.Get("churned"));
  const std::vector<double>& risks = analysis.scores.Get("churn_probability").numbers;
  std::array<std::vector<double>, 2> by_contact;
  for (size_t row = 0; row < 600; ++row) {
    const auto contact = static_cast<size_t>(analysis.scores.Get("contact").numbers[row]);
    if (left[row] != "Yes") by_contact.at(contact).push_back(risks[row]);
    EXPECT_TRUE(risks[row] > 0 && risks[row] < 1 && (contact == 0 || left[row] != "Yes")) << row;
  }
  EXPECT_EQ(by_contact[1].size(), (by_contact[0].size() + by_contact[1].size() + 9) / 10);
  EXPECT_GE(*std::min_element(by_contact[1].begin(), by_contact[1].end()),
            *std::max_element(by_contact[0].begin(), by_contact[0].end()));
}

TEST_F(Jobs, ACustomerWithManyRowsIsContactedByTheLatestAlone) {
  const std::vector<double> contacts = Quickly(Snapshots()).scores.Get("contact").numbers;
  EXPECT_GE(std::find(contacts.begin(), contacts.end(), 1) - contacts.begin(), 11 * 150);
  EXPECT_THAT(contacts, Contains(1));
}

TEST_F(Jobs, ScoresIgnoreOrderAndExtraColumnsAndTreatNewLevelsAsBlank) {
  Table table = SimulateCustomers(400, 1);
  const ChurnModel model = Train(table, {}, {}, context_).model;
  const auto risks = [&](const Table& batch) {
    return Scores(model, Saved(batch)).Get("churn_probability").numbers;
  };
  const std::vector<double> base = risks(table);
  const RowList rows = {399, 7, 7, 0};
  Table batch = Take(table, rows);
  batch.columns.back().spec.name = "extra";
  std::reverse(batch.columns.begin(), batch.columns.end());
  EXPECT_EQ(risks(batch), Take(base, rows));

  Table few = Take(table, AllRows(15));
  few.columns[3].spec.levels = {"new", "newer", ""};
  const std::vector<double> unseen = risks(few);
  few.columns[3].spec.levels = {"", "", ""};
  EXPECT_EQ(risks(few), unseen);
  EXPECT_THAT(context_.warnings(),
              Contains(AllOf(HasSubstr("\"contract\""), HasSubstr("\"newer\""))));
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("no usable value")));
  table.columns.erase(table.columns.begin() + 2);
  EXPECT_THAT(Refusal([&] { risks(table); }), HasSubstr("lacks \"tenure_months\""));
}

TEST_F(Jobs, EvaluateRefusesATargetThatItCannotRead) {
  Table table = SimulateCustomers(300, 1);
  const ChurnModel model = Train(table, {}, {}, context_).model;
  const auto evaluate = [&] {
    return model.Evaluate(*OpenTable(Saved(table), {}, context_), {}, context_).metrics.auc.value;
  };
  const double auc = evaluate();
  table.columns.back().spec.levels = {"0", "1"};
  EXPECT_EQ(evaluate(), auc);
  table.columns.back().spec.levels = {"Stayed", "Gone"};
  EXPECT_THAT(Refusal(evaluate), HasSubstr("\"Gone\""));
  table.columns.pop_back();
  EXPECT_THAT(Refusal(evaluate), HasSubstr("lacks the target"));
}

TEST_F(Jobs, TenChurnersAreEnoughAndNineAreNot) {
  const auto with_churners = [&](size_t count) {
    return ReadText(MakeCsv("x,churn", 60, [&](size_t row, Dice& dice) {
      return fmt::format("{},{}", dice.Normal(), row < count);
    }));
  };
  EXPECT_THAT(Refusal([&] { Train(with_churners(9), {}, {}, context_); }),
              AllOf(HasSubstr("9 customers"), HasSubstr("At least 10")));
  EXPECT_EQ(Train(with_churners(10), {}, {}, context_).summary.metrics.positives, 10);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("fewer than 100")));
}

TEST_F(Jobs, AnObserverCanCancelEachLongActivity) {
  struct Canceller : Observer {
    void OnProgress(std::string_view activity, double /*fraction*/) override {
      cancelled = cancelled || activity == at;
    }
    [[nodiscard]] bool Cancelled() const override { return cancelled; }
    std::string_view at;
    std::atomic<bool> cancelled = false;
  };
  for (const char* activity :
       {"Training the churn model", "Training the generator", "Drawing synthetic rows"}) {
    Canceller canceller;
    canceller.at = activity;
    Context context(0, 2, &canceller);
    EXPECT_THROW(
        Analyze(SimulateCustomers(300, 1), {.train = {.generator = {.steps = 5}}}, context),
        Interrupted)
        << activity;
  }
}

}  // namespace
}  // namespace churnlab

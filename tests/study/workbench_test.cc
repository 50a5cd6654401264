#include "analysis/study/workbench.h"

#include <fmt/format.h>

#include <numeric>

#include "support/support.h"

namespace churnlab {
namespace {

// The first 500 rows train, and the last 200 are tested on.
class Bench : public TableTest {
 protected:
  Bench() {
    table_ = ReadText(MakeCsv("x,z,plan,y", 700, [&](size_t, Dice& dice) {
      const double x = dice.Normal();
      const double z = dice.Normal();
      const int plan = dice.Below(3);
      labels_.push_back(dice.Uniform() < Sigmoid(1.5 * x - plan - 0.7) ? 1 : 0);
      return fmt::format("{:.3f},{:.3f},p{},{}", x, z, plan, labels_.back() == 1 ? "yes" : "no");
    }));
    table_.columns[3].spec.role = Role::kTarget;
    for (size_t row = 500; row < 700; ++row) tested_.push_back(row);
  }

  TrainingFold MakeFold() { return {dataset_, AllRows(500), 0}; }

  Workbench Make(const Workbench::Settings& settings = {
                     {.steps = 6, .batch = 64, .layers = {16}}, {}, {2}, 2}) {
    return {MakeFold(), tested_, settings, context_};
  }

  void Spoil(const RowList& rows) {
    for (const size_t row : rows) {
      table_.columns[0].numbers[row] = 1e5;
      table_.columns[1].numbers[row] = NAN;
      table_.columns[2].codes[row] = 0;
    }
  }

  Dataset dataset_{{}, {AllRows(700), AllRows(700)}};
  Table& table_ = dataset_.table;
  Labels& labels_ = dataset_.outcome.labels;
  RowList tested_;
};

class EachGenerator : public Bench, public testing::WithParamInterface<std::string> {};

// Whatever any generator, encoder, classifier, calibrator or chooser saw would change these risks.
TEST_P(EachGenerator, NothingThatIsFittedSeesATestedRow) {
  std::vector<Trial> trials;
  for (const char* classifier : {"xgboost", "logistic", "tree", "naive-bayes"}) {
    for (const Trial& trial : ListTrials(GetParam(), StrategyNames(), {2}, classifier))
      trials.push_back(trial);
  }
  const Table probe = table_;
  const auto risks = [&] {
    Workbench bench = Make();
    bench.Run(trials, /*keep_classifiers=*/true);
    std::vector<double> all;
    for (const Trial& trial : trials) {
      for (const double logit : bench.Get(trial).classifier->Logits(probe, tested_))
        all.push_back(bench.Get(trial).calibration.Probability(logit));
    }
    return all;
  };
  const std::vector<double> before = risks();
  Spoil(tested_);
  for (const size_t row : tested_) {
    labels_[row] = labels_[row] == 1 ? 0 : 1;
    table_.columns[3].codes[row] = 1 - table_.columns[3].codes[row];
  }
  EXPECT_TRUE(risks() == before);
  Spoil({0});
  EXPECT_FALSE(risks() == before);
}

TEST_P(EachGenerator, DoesNotSeeTheRowsThatCalibrate) {
  const auto synthetic = [&] {
    Workbench bench = Make();
    bench.Run({{GetParam(), "fake", 1, "logistic"}}, false);
    return Lines(Take(bench.pool().dataset.table, bench.pool().mixed));
  };
  const Texts before = synthetic();
  Spoil(MakeFold().inner.held_out);
  EXPECT_TRUE(synthetic() == before);
}

INSTANTIATE_TEST_SUITE_P(Every, EachGenerator, testing::ValuesIn(GeneratorNames()),
                         [](const auto& test) { return test.param; });

TEST_F(Bench, EachStrategyTrainsOnTheRowsThatItNames) {
  Workbench bench = Make();
  bench.Run({{"smote", "auto", 0, "logistic"}}, false);
  const Pool& pool = bench.pool();
  // Real stayers and churners, then synthetic ones.
  using Counts = std::array<size_t, 4>;
  const auto rows_of = [&](const char* strategy) {
    return FindStrategy(strategy).rebuild(pool, pool.final_rows, 2, 0);
  };
  const auto counts = [&](const char* strategy) {
    Counts found{};
    for (const size_t row : rows_of(strategy))
      ++found.at((row < 500 ? 0 : 2) + pool.dataset.outcome.labels[row]);
    return found;
  };
  const size_t churners = std::count(labels_.begin(), labels_.begin() + 500, 1);
  const size_t stayers = 500 - churners;
  EXPECT_EQ(counts("fake-positive"), (Counts{stayers, 0, 0, churners}));
  EXPECT_EQ(counts("fake-positive-balanced"), (Counts{churners, 0, 0, churners}));
  EXPECT_EQ(counts("merged-balanced"), (Counts{stayers, churners, 0, stayers - churners}));
  EXPECT_EQ(counts("fake")[2] + counts("fake")[3], 1000);
  EXPECT_NEAR(counts("fake")[3], 2 * churners, 45);

  // The hard rows are those that a real-trained model gets wrong.
  RowList hard = rows_of("real-plus-hard");
  hard.erase(hard.begin(), hard.begin() + 500);
  EXPECT_THAT(hard.size(), AllOf(testing::Gt(50), testing::Lt(300)));
  LearningTask task{pool.dataset, pool.inner, context_, [](double) {}};
  task.final_rows = pool.inner.train;
  const std::vector<double> logits =
      FitClassifier("xgboost", task).classifier->Logits(pool.dataset.table, hard);
  for (size_t i = 0; i < hard.size(); ++i)
    EXPECT_NE(logits[i] >= 0, pool.dataset.outcome.labels[hard[i]] == 1);
}

TEST_F(Bench, BalancingMovesRawRisksAndCalibrationMovesThemBack) {
  const std::vector<Trial> trials = ListTrials(
      "smote", {"weighted", "merged-balanced", "fake-positive-balanced"}, {1}, "logistic");
  Workbench bench = Make();
  bench.Run(trials, false);
  const double rate = std::accumulate(labels_.begin(), labels_.end(), 0.0) / 700;
  for (const Trial& trial : trials) {
    double raw = 0;
    double calibrated = 0;
    for (const double logit : bench.Get(trial).tested_logits) {
      raw += Sigmoid(logit) / 200;
      calibrated += bench.Get(trial).calibration.Probability(logit) / 200;
    }
    EXPECT_GT(raw, rate + 0.1) << trial.strategy;
    EXPECT_NEAR(calibrated, rate, 0.05) << trial.strategy;
  }
}

TEST_F(Bench, AGeneratorIsFittedOnceForAllStrategies) {
  int starts = 0;
  Workbench bench =
      Make({{.steps = 2, .layers = {8}}, {}, {1, 2}, 2, [&](Workbench::Phase phase, double share) {
              starts += phase == Workbench::Phase::kGenerator && share == 0.5 ? 1 : 0;
            }});
  bench.Run({{"diffusion", "fake", 1, "tree"}}, false);
  bench.Run(ListTrials("diffusion", StrategyNames(), {1, 2}, "logistic"), false);
  EXPECT_EQ(starts, 1);
}

TEST_F(Bench, AutoLeavesRealOnlyForAClearGain) {
  const TrainingFold fold(dataset_, AllRows(700), 0);
  const auto with_skill = [&](double skill, const char* name) {
    Candidate candidate{nullptr, {}, {}, {}, name};
    for (const size_t row : fold.inner.held_out)
      candidate.inner_logits.push_back(skill * labels_[row] + Dice(row, name[0]).Normal());
    return candidate;
  };
  const Candidate real = with_skill(1, "real");
  const Candidate close = with_skill(1.2, "close");
  const Candidate better = with_skill(4, "better");
  EXPECT_EQ(ChooseCandidate(fold, {&real, &close}, context_).strategy, "real");
  EXPECT_EQ(ChooseCandidate(fold, {&real, &close, &better}, context_).strategy, "better");
}

}  // namespace
}  // namespace churnlab

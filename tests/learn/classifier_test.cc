#include "models/learn/learner.h"

#include <fmt/format.h>

#include <numeric>

#include "base/text.h"
#include "math/metrics/logistic.h"
#include "math/metrics/metrics.h"
#include "models/learn/booster.h"
#include "models/learn/linear_solver.h"
#include "models/predict/stack.h"
#include "models/predict/tree_shap.h"
#include "support/support.h"

namespace churnlab {
namespace {

class CopiedTrees : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(SparseAndDense, CopiedTrees, testing::Bool());

TEST_P(CopiedTrees, ScoresAndExplainsAsXgboostDoes) {
  // A number, and categories small enough for one-hot splits and large enough for partitions.
  FeatureMatrix features{{0, 3, 64}, {}};
  Labels labels;
  for (size_t row = 0; row < 3000; ++row) {
    Dice dice(row);
    const double number = dice.Normal();
    const int few = dice.Below(3);
    const int many = dice.Below(64);
    double logit = number * (few - 1) + (many % 5 == 3 ? 2 : -1);
    for (const double value : {number, 1.0 * few, 1.0 * many}) {
      const bool blank = dice.Below(10) == 0;
      features.values.push_back(blank ? NAN : static_cast<float>(value));
      logit += blank ? 1 : 0;
    }
    labels.push_back(dice.Uniform() < Sigmoid(logit) ? 1 : 0);
  }
  Booster booster(features, labels, &features, 1, {.dense = GetParam()});
  for (int tree = 0; tree < 60; ++tree) booster.AddTree();
  const Forest forest = booster.ToForest(60);
  const std::vector<double> ours = forest.Logits(features);
  const std::span<const float> theirs = booster.WatchedLogits();
  ASSERT_EQ(theirs.size(), ours.size());
  // XGBoost sums its trees in floats.
  for (size_t row = 0; row < ours.size(); ++row) ASSERT_NEAR(ours[row], theirs[row], 1e-5) << row;
  EXPECT_GT(Auc(ours, labels), 0.8);
  const Forest::Node& root = forest.nodes[0];
  EXPECT_NEAR(root.cover, forest.nodes[root.left].cover + forest.nodes[root.right].cover, 1e-2);

  const std::span<const float> contributions = booster.WatchedContributions();
  ASSERT_EQ(contributions.size(), 4 * ours.size());
  const ShapValues values = TreeShap(forest, features);
  for (size_t row = 0; row < ours.size(); ++row) {
    for (size_t f = 0; f < 3; ++f)
      ASSERT_NEAR(values[f][row], contributions[4 * row + f], 1e-4) << row;
  }
  EXPECT_NEAR(AverageLogit(forest), contributions[3], 1e-4);
}

TEST(TreeShap, EightFeaturesThatMustAllHoldShareTheCreditEvenly) {
  // Each split sends half of the cover right, and only the last right leaf is not 0.
  Forest forest{.roots = {0}, .nodes = {}};
  float cover = 256;
  for (int32_t f = 0; f < 8; ++f, cover /= 2) {
    forest.nodes.push_back({f, 2 * f + 1, 2 * f + 2, 0.5, 0, cover});
    forest.nodes.push_back({.cover = cover / 2});
  }
  forest.nodes.push_back({.value = 256, .cover = 1});
  const ShapValues values = TreeShap(forest, {std::vector<int>(8), std::vector<float>(8, 1)});
  EXPECT_NEAR(AverageLogit(forest), 1, 1e-12);
  for (size_t f = 0; f < 8; ++f) EXPECT_NEAR(values[f][0], 255.0 / 8, 1e-12);
}

TEST(Forest, AFileWhoseBranchesShareANodeIsRefused) {
  const Forest forest{.roots = {0}, .nodes = {{0, 1, 1, 0.5, 0, 2}, {.cover = 1}}};
  Scratch scratch;
  const std::string path =
      scratch.Write("m", ModelWriter::Pack("test", [&](ModelWriter out) { forest.Save(out); }));
  EXPECT_THAT(Refusal([&] { Forest::Load(ModelReader::Open(path, "test"), {0}); }),
              HasSubstr("tree links"));
}

TEST(LinearSolver, OneFlagGivesTheLogOddsOfEachGroup) {
  SparseRows design;
  Labels labels;
  for (size_t row = 0; row < 200; ++row) {
    design.Add(0, 1);
    if (row >= 100) design.Add(1, 1);
    design.EndRow();
    labels.push_back(row % 100 < (row >= 100 ? 75 : 20) ? 1 : 0);
  }
  std::vector<double> weights(2);
  SolveLinear(design, labels, {}, 0, weights, Context());
  EXPECT_NEAR(weights[0], std::log(0.25), 1e-4);
  EXPECT_NEAR(weights[0] + weights[1], std::log(3), 1e-4);
}

TEST(LinearSolver, WeightsAndTheSquaredHingeWorkedByHand) {
  SparseRows design;
  for (int row = 0; row < 4; ++row) {
    design.Add(0, 1);
    design.EndRow();
  }
  const Labels labels = {1, 0, 0, 0};
  std::vector<double> weights(1);
  // (1 - w)^2 + 3 (1 + w)^2 is least at -1/2.
  SolveLinear(design, labels, {}, 0, weights, Context(), {.squared_hinge = true});
  EXPECT_NEAR(weights[0], -0.5, 1e-6);
  SolveLinear(design, labels, {}, 0, weights, Context(), {.churner_weight = 6});
  EXPECT_NEAR(weights[0], std::log(2), 1e-4);
}

using DecisionTree = TableTest;

TEST_F(DecisionTree, FindsAThresholdALevelAndTheBlanks) {
  Labels labels;
  const Table table = ReadText(MakeCsv("x,plan,gappy", 1200, [&](size_t row, Dice& dice) {
    const int x = dice.Below(100);
    const int plan = dice.Below(4);
    labels.push_back((x >= 70 && plan == 2) || row % 5 == 0 ? 1 : 0);
    return fmt::format("{},p{},{}", x, plan, row % 5 == 0 ? "" : std::to_string(dice.Below(30)));
  }));
  const RowList rows = AllRows(1200);
  const FittedClassifier fitted =
      FitClassifier("tree", {{table, {}, {labels}}, {rows, {}}, context_, [](double) {}});
  EXPECT_EQ(Auc(fitted.classifier->Logits(table, rows), labels), 1);
  EXPECT_EQ(dynamic_cast<const Stack&>(*fitted.classifier).forest.nodes.size(), 7);
}

struct Moments {
  double mean;
  double mean_square;
};

// Of the fifth of the standard normal distribution that holds x.
Moments FifthOf(double x) {
  if (std::abs(x) < 0.2533) return {0, 0.021};
  return std::abs(x) < 0.8416 ? Moments{std::copysign(0.532, x), 0.312}
                              : Moments{std::copysign(1.4, x), 2.178};
}

// What every classifier must do.
class ClassifierTest : public TableTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    table_ = ReadText(MakeCsv("big,curve,plan,gappy", 1500, [&](size_t, Dice& dice) {
      const double big = dice.Normal();
      const double curve = dice.Normal();
      const int plan = dice.Below(3);
      const bool gap = dice.Below(4) == 0;
      const double logit = 1.2 * big + curve * curve - plan + (gap ? 1 : -1);
      // A network sees only a number's fifth, and sums a blank out.
      const double by_fifths = 1.2 * FifthOf(big).mean + FifthOf(curve).mean_square - plan;
      // A linear model cannot bend.
      const double straight = logit - curve * curve;
      const bool linear = !IsOneOf(GetParam(), {"stack", "xgboost", "tree"});
      truth_.push_back(IsNetworkClassifier(GetParam()) ? by_fifths : linear ? straight : logit);
      labels_.push_back(dice.Uniform() < Sigmoid(logit) ? 1 : 0);
      // A float could not tell these numbers apart.
      return fmt::format("{},{},p{},{}", 1e12 + big, curve, plan,
                         gap ? "" : std::to_string(dice.Below(9)));
    }));
    for (size_t row = 0; row < 1500; ++row)
      (row < 800 ? split_.train : row < 1000 ? split_.held_out : unseen_).push_back(row);
  }

  FittedClassifier Fit(double churner_weight = 1) {
    LearningTask task{dataset_, split_, context_, [](double) {}};
    task.churner_weight = churner_weight;
    task.shift = -std::log(churner_weight);
    return FitClassifier(GetParam(), task);
  }

  Dataset dataset_;
  Table& table_ = dataset_.table;
  Labels& labels_ = dataset_.outcome.labels;
  std::vector<double> truth_;
  Split split_;
  RowList unseen_;
};

TEST_P(ClassifierTest, NearsTheBestPossibleAuc) {
  const Labels labels = Take(labels_, unseen_);
  // On such tables scikit-learn's tree falls short by 0.06, with a deviation of 0.013.
  const double margin = GetParam() == "tree" ? 0.1 : 0.035;
  EXPECT_GT(Auc(Fit().classifier->Logits(table_, unseen_), labels),
            Auc(Take(truth_, unseen_), labels) - margin);
}

TEST_P(ClassifierTest, WeightingChurnersRaisesTheOddsByAboutAsMuch) {
  const auto mean_logit = [&](double weight) {
    const std::vector<double> logits = Fit(weight).classifier->Logits(table_, unseen_);
    return std::accumulate(logits.begin(), logits.end(), 0.0) / static_cast<double>(logits.size());
  };
  EXPECT_NEAR(mean_logit(3) - mean_logit(1), std::log(3), 0.4);
}

TEST_P(ClassifierTest, ReadsNoRowOutsideItsSplit) {
  const std::vector<double> before = Fit().classifier->Logits(table_, split_.train);
  for (const size_t row : unseen_) {
    labels_[row] = 1;
    table_.columns[1].numbers[row] = row % 2 == 0 ? 1e6 : NAN;
    table_.columns[2].codes[row] = 2;
  }
  EXPECT_EQ(Fit().classifier->Logits(table_, split_.train), before);
}

TEST_P(ClassifierTest, ShapValuesAddUpToTheLogitAndCreditTheRightFeature) {
  // A network sums a blank out exactly, which no sum of values can follow.
  RowList rows = unseen_;
  std::erase_if(rows, [&](size_t row) {
    return IsNetworkClassifier(GetParam()) && table_.Get("gappy").IsMissing(row);
  });
  const FittedClassifier fitted = Fit();
  const Explanations values = fitted.classifier->Explain(table_, rows);
  std::vector<double> bases = fitted.classifier->Logits(table_, rows);
  for (const auto& [feature, by_row] : values) {
    for (size_t i = 0; i < rows.size(); ++i) bases[i] -= by_row[i];
    const double sum = std::accumulate(by_row.begin(), by_row.end(), 0.0);
    EXPECT_NEAR(sum / static_cast<double>(rows.size()), 0, 0.2) << feature;
  }
  EXPECT_THAT(bases, Each(testing::DoubleNear(bases[0], 1e-5)));
  Labels is_big;
  for (const size_t row : rows) is_big.push_back(table_.Get("big").numbers[row] > 1e12 ? 1 : 0);
  EXPECT_GT(Auc(values.at("big"), is_big), 0.9);
}

TEST_P(ClassifierTest, SavingAndLoadingChangesNoScore) {
  const FittedClassifier fitted = Fit();
  const std::string path = scratch_.Write(
      "model", ModelWriter::Pack("test", [&](ModelWriter out) { fitted.classifier->Save(out); }));
  const auto loaded = LoadClassifier(GetParam(), ModelReader::Open(path, "test"), SchemaOf(table_));
  EXPECT_EQ(loaded->Logits(table_, unseen_), fitted.classifier->Logits(table_, unseen_));
  EXPECT_EQ(loaded->Explain(table_, unseen_), fitted.classifier->Explain(table_, unseen_));
}

INSTANTIATE_TEST_SUITE_P(Every, ClassifierTest, testing::ValuesIn(ClassifierNames()),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::erase(name, '-');
                           return name;
                         });

}  // namespace
}  // namespace churnlab

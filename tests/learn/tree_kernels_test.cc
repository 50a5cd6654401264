#include <bit>

#include "models/predict/tree_shap.h"
#include "support/instruction_sets.h"

namespace churnlab {
namespace {

// Three numbers and two categories.
constexpr std::array kKernelLevels = {0, 0, 0, 3, 64};

void GrowAtRandom(size_t index, int depth, Dice& dice, Forest& forest) {
  if (depth == 0 || dice.Below(6) == 0) {
    forest.nodes[index].value = static_cast<float>(dice.Normal());
    return;
  }
  const auto left = static_cast<int32_t>(forest.nodes.size());
  const float cover = forest.nodes[index].cover;
  const int feature = dice.Below(5);
  uint64_t levels = 0;
  for (int i = 0; i < std::min(kKernelLevels.at(feature), 20); i += 2)
    levels |= uint64_t{1} << dice.Below(kKernelLevels.at(feature));
  forest.nodes[index] = {feature, left,  left + 1,          static_cast<float>(dice.Below(9) - 4),
                         levels,  cover, dice.Below(2) == 0};
  const auto share = static_cast<float>(0.1 + 0.8 * dice.Uniform());
  forest.nodes.push_back({.cover = cover * share});
  forest.nodes.push_back({.cover = cover - cover * share});
  for (const int32_t child : {left, left + 1}) GrowAtRandom(child, depth - 1, dice, forest);
}

Forest RandomForest(int depth) {
  Forest forest{.base_logit = 0.25, .roots = {}, .nodes = {}};
  for (size_t tree = 0; tree < 8; ++tree) {
    Dice dice(tree, depth);
    forest.roots.push_back(static_cast<int32_t>(forest.nodes.size()));
    forest.nodes.push_back({.cover = 1000});
    GrowAtRandom(forest.nodes.size() - 1, depth, dice, forest);
  }
  return forest;
}

// The numbers often lie on a threshold.
FeatureMatrix RandomCells(size_t rows) {
  FeatureMatrix features{{kKernelLevels.begin(), kKernelLevels.end()}, {}};
  for (size_t row = 0; row < rows; ++row) {
    Dice dice(row);
    for (const int levels : kKernelLevels) {
      const int cell = levels > 0 ? dice.Below(levels) : dice.Below(11) - 5;
      features.values.push_back(dice.Below(8) == 0 ? NAN : static_cast<float>(cell));
    }
  }
  return features;
}

// A feature whose bit is not in `known` goes both ways, by cover.
double ExpectedLeaf(const Forest& forest, int32_t index, const float* cells, unsigned known) {
  const Forest::Node& node = forest.nodes[index];
  if (node.feature == Forest::Node::kLeaf) return node.value;
  if ((known >> node.feature & 1) != 0)
    return ExpectedLeaf(forest, node.GoesLeft(cells[node.feature]) ? node.left : node.right, cells,
                        known);
  const double left = forest.nodes[node.left].cover;
  const double right = forest.nodes[node.right].cover;
  return (left * ExpectedLeaf(forest, node.left, cells, known) +
          right * ExpectedLeaf(forest, node.right, cells, known)) /
         (left + right);
}

double ExpectedLogit(const Forest& forest, const float* cells, unsigned known) {
  double logit = forest.base_logit;
  for (const int32_t root : forest.roots) logit += ExpectedLeaf(forest, root, cells, known);
  return logit;
}

// By the definition: the mean gain over every order in which the five features could be learnt.
std::array<double, 5> ShapleyValues(const Forest& forest, const float* cells) {
  constexpr std::array kWeights = {1 / 5.0, 1 / 20.0, 1 / 30.0, 1 / 20.0, 1 / 5.0};
  std::array<double, 32> logits{};
  for (unsigned known = 0; known < 32; ++known)
    logits.at(known) = ExpectedLogit(forest, cells, known);
  std::array<double, 5> values{};
  for (unsigned known = 0; known < 31; ++known) {
    for (unsigned f = 0; f < 5; ++f)
      values.at(f) +=
          kWeights.at(std::popcount(known)) * (logits.at(known | 1U << f) - logits.at(known));
  }
  return values;
}

using TreeKernels = OnInstructionSet;
INSTANTIATE_TEST_SUITE_P(Every, TreeKernels, OnInstructionSet::All(), OnInstructionSet::Name);

TEST_P(TreeKernels, ScoreAsAWalkDownEachTreeDoes) {
  for (const int depth : {1, 3, Forest::kMostDepth}) {
    const Forest forest = RandomForest(depth);
    for (const size_t rows : {0, 1, 31, 32, 65, 1100}) {
      const FeatureMatrix features = RandomCells(rows);
      const std::vector<double> logits = forest.Logits(features);
      ASSERT_EQ(logits.size(), rows);
      for (size_t row = 0; row < rows; ++row)
        ASSERT_NEAR(logits[row], ExpectedLogit(forest, &features.values[5 * row], 31), 1e-12)
            << depth << ' ' << row;
    }
  }
}

TEST_P(TreeKernels, ExplainAsShapleysDefinitionDoes) {
  constexpr size_t kRows = 70;
  const FeatureMatrix features = RandomCells(kRows);
  for (const int depth : {1, 4, Forest::kMostDepth}) {
    const Forest forest = RandomForest(depth);
    const ShapValues exact = TreeShap(forest, features);
    const ShapValues rough = ExplainRows(TreeExplainer<float>(forest), features);
    for (size_t row = 0; row < kRows; row += 3) {
      const std::array<double, 5> wanted = ShapleyValues(forest, &features.values[5 * row]);
      for (size_t f = 0; f < 5; ++f) {
        ASSERT_NEAR(exact[f][row], wanted.at(f), 1e-6) << depth << ' ' << row;
        ASSERT_NEAR(rough[f][row], wanted.at(f), 2e-5) << depth << ' ' << row;
      }
    }
  }
}

}  // namespace
}  // namespace churnlab

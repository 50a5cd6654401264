// One CART tree (Breiman et al., 1984) by Gini impurity, of depth 8 with at least 20 rows a leaf. A
// category is split one level against the rest. It is saved as a Stack.

#include <algorithm>
#include <limits>
#include <numeric>

#include "models/learn/learner.h"
#include "models/predict/stack.h"

namespace churnlab {
namespace {

using TreeNode = Forest::Node;

constexpr double kLeastLeafRows = 20;

struct Tally {
  double stayers = 0;
  double churners = 0;

  void Add(int8_t label) { ++(label == 1 ? churners : stayers); }
  [[nodiscard]] double rows() const { return stayers + churners; }
  Tally operator+(Tally other) const {
    return {stayers + other.stayers, churners + other.churners};
  }
  Tally operator-(Tally other) const {
    return {stayers - other.stayers, churners - other.churners};
  }
};

class Grower {
 public:
  Grower(FeatureMatrix features, Labels labels, const LearningTask& task)
      : features_(std::move(features)), labels_(std::move(labels)), task_(task) {}

  Forest Grow() {
    RowList rows = AllRows(labels_.size());
    forest_.roots = {Branch(rows, 0)};
    return std::move(forest_);
  }

 private:
  struct Choice {
    Tally all;
    double impurity;
    TreeNode node;
  };

  [[nodiscard]] double Weight(Tally tally) const {
    return tally.stayers + task_.churner_weight * tally.churners;
  }
  [[nodiscard]] double Impurity(Tally tally) const {
    return tally.stayers * tally.churners / Weight(tally);
  }

  void Consider(Tally right, const TreeNode& split, Choice& best) const {
    const Tally left = best.all - right;
    if (std::min(left.rows(), right.rows()) < kLeastLeafRows) return;
    if (const double impurity = Impurity(left) + Impurity(right); impurity < best.impurity - 1e-9)
      best = {best.all, impurity, split};
  }

  void TryFeature(int32_t feature, std::span<const size_t> rows, Choice& best) const {
    Tally blanks;
    std::vector<Tally> levels(features_.levels[feature]);
    std::vector<std::pair<float, int8_t>> numbers;
    for (const size_t row : rows) {
      const float value = features_.Row(row)[feature];
      if (std::isnan(value)) {
        blanks.Add(labels_[row]);
      } else if (levels.empty()) {
        numbers.emplace_back(value, labels_[row]);
      } else {
        levels[static_cast<size_t>(value)].Add(labels_[row]);
      }
    }
    Consider(blanks, {.feature = feature, .value = std::numeric_limits<float>::max()}, best);
    for (size_t level = 0; level < levels.size(); ++level) {
      Consider(levels[level],
               {.feature = feature, .right_levels = uint64_t{1} << level, .missing_left = true},
               best);
    }
    std::ranges::sort(numbers);
    Tally above = best.all - blanks;
    for (size_t i = 0; i + 1 < numbers.size(); ++i) {
      --(numbers[i].second == 1 ? above.churners : above.stayers);
      const float low = numbers[i].first;
      const float high = numbers[i + 1].first;
      if (low == high) continue;
      TreeNode split{.feature = feature,
                     .value = std::max(std::midpoint(low, high), std::nextafter(low, high)),
                     .missing_left = 2 * above.rows() <= best.all.rows()};
      // Blanks go with the larger side, unless the other is purer.
      for (int side = 0; side < 2; ++side, split.missing_left = !split.missing_left)
        Consider(split.missing_left ? above : above + blanks, split, best);
    }
  }

  int32_t Branch(std::span<size_t> rows, int depth) {
    task_.context.ThrowIfCancelled();
    Tally all;
    for (const size_t row : rows) all.Add(labels_[row]);
    // Half a row of each kind keeps a pure leaf's logit finite.
    const double odds = task_.churner_weight * (all.churners + 0.5) / (all.stayers + 0.5);
    Choice best{all, Impurity(all), {.value = static_cast<float>(std::log(odds))}};
    for (int32_t f = 0; depth < Forest::kMostDepth && f < std::ssize(features_.levels); ++f)
      TryFeature(f, rows, best);
    TreeNode node = best.node;
    node.cover = static_cast<float>(Weight(all));
    const auto index = static_cast<int32_t>(forest_.nodes.size());
    forest_.nodes.push_back(node);
    if (node.feature == TreeNode::kLeaf) return index;
    const auto middle = std::partition(rows.begin(), rows.end(), [&](size_t row) {
      return node.GoesLeft(features_.Row(row)[node.feature]);
    });
    node.left = Branch({rows.begin(), middle}, depth + 1);
    node.right = Branch({middle, rows.end()}, depth + 1);
    forest_.nodes[index] = node;
    return index;
  }

  FeatureMatrix features_;
  Labels labels_;
  const LearningTask& task_;
  Forest forest_;
};

}  // namespace

FittedClassifier FitTree(const LearningTask& task) {
  return FitTwice(task, [&](const RowList& rows, double /*done*/) {
    auto tree = std::make_unique<Stack>(FeatureEncoder(task.dataset.table, rows));
    tree->forest = Grower(tree->encoder.Encode(task.dataset.table, rows),
                          Take(task.dataset.outcome.labels, rows), task)
                       .Grow();
    return tree;
  });
}

}  // namespace churnlab

#include "models/predict/tree_shap.h"

#include <algorithm>

namespace churnlab {
namespace {

struct Quadrature {
  std::array<double, kMostShapPoints> points;
  std::array<double, kMostShapPoints> weights;
};

// Gauss-Legendre on [0, 1]. So many points are exact for paths of twice as many splits.
constexpr Quadrature kThreePoints = {{0.11270166537925831, 0.5, 0.8872983346207417},
                                     {5.0 / 18, 8.0 / 18, 5.0 / 18}};
constexpr Quadrature kFourPoints = {
    {0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262},
    {0.17392742256872692, 0.32607257743127305, 0.32607257743127305, 0.17392742256872692}};
static_assert(Forest::kMostDepth <= 2 * kMostShapPoints);

int DeepestPath(const Forest& forest) {
  std::vector<int> depths(forest.nodes.size() + 1);
  for (size_t i = 0; i < forest.nodes.size(); ++i) {
    const Forest::Node& node = forest.nodes[i];
    if (node.feature != Forest::Node::kLeaf) depths[node.left] = depths[node.right] = depths[i] + 1;
  }
  return std::ranges::max(depths);
}

// Adds a quantity, given for a row that failed an earlier split, that fails this one, and that
// passes.
template <typename ByPassing>
void AddCases(bool is_left, double failed_earlier, double fails, double passes, ByPassing& total) {
  using T = decltype(total.always);
  const double goes_right = is_left ? fails : passes;
  total.always += static_cast<T>(failed_earlier);
  total.if_passed += static_cast<T>(goes_right - failed_earlier);
  total.if_left += static_cast<T>((is_left ? passes : fails) - goes_right);
}

}  // namespace

template <typename T>
TreeExplainer<T>::TreeExplainer(const Forest& forest) : points_(DeepestPath(forest) <= 6 ? 3 : 4) {
  int32_t last_feature = 0;
  for (const Forest::Node& node : forest.nodes) last_feature = std::max(last_feature, node.feature);
  std::vector<double> unknown(last_feature + 1, 1);
  forks_.reserve(forest.nodes.size() / 2);
  for (const int32_t root : forest.roots) AddForks(forest, forest.nodes[root], unknown);
}

template <typename T>
void TreeExplainer<T>::AddForks(const Forest& forest, const Forest::Node& node,
                                std::vector<double>& unknown) {
  if (node.feature == Forest::Node::kLeaf) return;
  const Quadrature& rule = points_ == 3 ? kThreePoints : kFourPoints;
  const size_t place = forks_.size();
  forks_.emplace_back();
  Fork fork{node, forest.nodes[node.left].feature != Forest::Node::kLeaf,
            forest.nodes[node.right].feature != Forest::Node::kLeaf};
  const double above = unknown[node.feature];
  for (const bool is_left : {true, false}) {
    const Forest::Node& child = forest.nodes[is_left ? node.left : node.right];
    const bool is_leaf = child.feature == Forest::Node::kLeaf;
    const double part = std::clamp(double{child.cover} / node.cover, 1e-30, 1.0);
    const double below = above * part;
    Branch& branch = fork.branches.at(is_left || !(fork.left_splits || fork.right_splits) ? 0 : 1);
    for (size_t q = 0; q < points_; ++q) {
      const double t = rule.points.at(q);
      const double weight = rule.weights.at(q);
      const double before = above + (1 - above) * t;
      const double after = below + (1 - below) * t;
      const double value = is_leaf ? child.value : 1;
      const double fails = value * below * (1 - t) / before;
      const double passes = value * after / before;
      // An earlier split on the feature has counted these leaves at its own slope.
      const auto slope = [&](double own, double factor) {
        return weight * (own - (1 - above) / before) * (is_leaf ? factor : 1);
      };
      AddCases(is_left, value * part, fails, passes, branch.factor.at(q));
      AddCases(is_left, 0, slope(-1 / (1 - t), fails), slope((1 - below) / after, passes),
               branch.slope.at(q));
    }
    unknown[node.feature] = below;
    AddForks(forest, child, unknown);
  }
  unknown[node.feature] = above;
  forks_[place] = fork;
}

template class TreeExplainer<double>;
template class TreeExplainer<float>;

}  // namespace churnlab

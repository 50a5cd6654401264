#include "models/predict/forest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/predict/forest_scoring.cc"
#include <hwy/foreach_target.h>

#include "models/predict/split_tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

// By row, the leaf that it would reach from this node.
void FindLeaves(const Forest& forest, int32_t index, const SplitTile& tile, ByRow<float>& leaves) {
  const Forest::Node& node = forest.nodes[index];
  if (node.feature == Forest::Node::kLeaf) return leaves.fill(node.value);
  const Forest::Node& left = forest.nodes[node.left];
  const Forest::Node& right = forest.nodes[node.right];
  const auto choose = [&](const auto& on_left, const auto& on_right) {
    tile.WithSplit(node, [&](const auto& goes_left) {
#pragma omp simd
      for (size_t i = 0; i < kTileRows; ++i) {
        const float if_left = on_left(i);
        const float if_right = on_right(i);
        leaves[i] = goes_left(i) ? if_left : if_right;
      }
    });
  };
  // Half of all splits are between two leaves.
  if (left.feature == Forest::Node::kLeaf && right.feature == Forest::Node::kLeaf) {
    return choose([value = left.value](size_t) { return value; },
                  [value = right.value](size_t) { return value; });
  }
  ByRow<float> others;
  FindLeaves(forest, node.left, tile, leaves);
  FindLeaves(forest, node.right, tile, others);
  choose([&](size_t i) { return leaves[i]; }, [&](size_t i) { return others[i]; });
}

std::vector<double> LogitsKernel(const Forest& forest, const FeatureMatrix& features) {
  std::vector<double> logits;
  logits.reserve(features.rows());
  SplitTile tile(features);
  ByRow<float> leaves;
  ByRow<double> sums;
  while (logits.size() < features.rows()) {
    const size_t count = tile.Load(logits.size());
    sums.fill(forest.base_logit);
    for (const int32_t root : forest.roots) {
      FindLeaves(forest, root, tile, leaves);
      for (size_t i = 0; i < kTileRows; ++i) sums[i] += leaves[i];
    }
    logits.insert(logits.end(), sums.begin(), sums.begin() + count);
  }
  return logits;
}

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab {

HWY_EXPORT(LogitsKernel);

std::vector<double> Forest::Logits(const FeatureMatrix& features) const {
  return HWY_DYNAMIC_DISPATCH(LogitsKernel)(*this, features);
}

}  // namespace churnlab
#endif

#include "models/predict/forest.h"

#include <cmath>

namespace churnlab {
namespace {

using TreeNode = Forest::Node;

// Each field of the nodes is saved as one array. `visit` gets its key, the field, and a value of
// the type that is stored.
template <typename Visit>
void ForEachSavedField(const Visit& visit) {
  visit("features", &TreeNode::feature, int32_t{});
  visit("lefts", &TreeNode::left, int32_t{});
  visit("rights", &TreeNode::right, int32_t{});
  visit("values", &TreeNode::value, float{});
  visit("right_levels", &TreeNode::right_levels, uint64_t{});
  visit("covers", &TreeNode::cover, float{});
  visit("missing_left", &TreeNode::missing_left, uint8_t{});
}

}  // namespace

void Forest::Save(ModelWriter out) const {
  out.Put("base_logit", base_logit);
  out.PutArray("roots", roots);
  ForEachSavedField([&](const std::string& key, auto field, auto stored) {
    std::vector<decltype(stored)> values;
    for (const TreeNode& node : nodes) values.push_back(node.*field);
    out.PutArray(key, values);
  });
}

Forest Forest::Load(const ModelReader& in, const std::vector<int>& levels) {
  Forest forest{in.GetWeight("base_logit"), in.GetArray<int32_t>("roots"),
                std::vector<TreeNode>(in.GetArray<int32_t>("features").size())};
  ForEachSavedField([&](const std::string& key, auto field, auto stored) {
    const auto values = in.GetArray<decltype(stored)>(key);
    in.Require(values.size() == forest.nodes.size(), key);
    for (size_t i = 0; i < values.size(); ++i) forest.nodes[i].*field = values[i];
  });

  const auto size = std::ssize(forest.nodes);
  // Each node is reached once, so that a walk over all of them takes as long as the file is.
  std::vector<int> depths(size, -1);
  const auto reach = [&](int32_t node, int32_t from, int depth) {
    in.Require(node > from && node < size && depths[node] < 0 && depth <= kMostDepth, "tree links");
    depths[node] = depth;
  };
  for (const int32_t root : forest.roots) reach(root, -1, 0);
  for (int32_t i = 0; i < size; ++i) {
    const TreeNode& node = forest.nodes[i];
    in.Require(depths[i] >= 0, "tree links");
    in.Require(std::isfinite(node.value) && std::isfinite(node.cover), "values");
    if (node.feature == TreeNode::kLeaf) continue;
    in.Require(node.feature >= 0 && node.feature < std::ssize(levels) &&
                   (node.right_levels == 0 || levels[node.feature] > 0),
               "features");
    in.Require(node.cover > 0, "covers");
    for (const int32_t child : {node.left, node.right}) reach(child, i, depths[i] + 1);
  }
  return forest;
}

}  // namespace churnlab

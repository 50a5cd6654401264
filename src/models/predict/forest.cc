#include "models/predict/forest.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

using TreeNode = Forest::Node;

template <typename Stored, typename Field>
void SaveField(const std::vector<TreeNode>& nodes, Field TreeNode::*field, const std::string& key,
               ModelWriter& out) {
  std::vector<Stored> values;
  values.reserve(nodes.size());
  for (const TreeNode& node : nodes) values.push_back(node.*field);
  out.PutArray(key, values);
}

template <typename Stored, typename Field>
void LoadField(const ModelReader& in, const std::string& key, Field TreeNode::*field,
               std::vector<TreeNode>& nodes) {
  const std::vector<Stored> values = in.GetArray<Stored>(key);
  in.Require(values.size() == nodes.size(), key);
  for (size_t i = 0; i < nodes.size(); ++i) nodes[i].*field = values[i];
}

}  // namespace

void Forest::Save(ModelWriter out) const {
  out.Put("base_logit", base_logit);
  out.PutArray("roots", roots);
  SaveField<int32_t>(nodes, &TreeNode::feature, "features", out);
  SaveField<int32_t>(nodes, &TreeNode::left, "lefts", out);
  SaveField<int32_t>(nodes, &TreeNode::right, "rights", out);
  SaveField<float>(nodes, &TreeNode::value, "values", out);
  SaveField<uint64_t>(nodes, &TreeNode::right_levels, "right_levels", out);
  SaveField<float>(nodes, &TreeNode::cover, "covers", out);
  SaveField<uint8_t>(nodes, &TreeNode::missing_left, "missing_left", out);
}

Forest Forest::Load(const ModelReader& in, const std::vector<int>& levels) {
  Forest forest{in.GetWeight("base_logit"), in.GetArray<int32_t>("roots"),
                std::vector<TreeNode>(in.GetArray<int32_t>("features").size())};
  LoadField<int32_t>(in, "features", &TreeNode::feature, forest.nodes);
  LoadField<int32_t>(in, "lefts", &TreeNode::left, forest.nodes);
  LoadField<int32_t>(in, "rights", &TreeNode::right, forest.nodes);
  LoadField<float>(in, "values", &TreeNode::value, forest.nodes);
  LoadField<uint64_t>(in, "right_levels", &TreeNode::right_levels, forest.nodes);
  LoadField<float>(in, "covers", &TreeNode::cover, forest.nodes);
  LoadField<uint8_t>(in, "missing_left", &TreeNode::missing_left, forest.nodes);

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

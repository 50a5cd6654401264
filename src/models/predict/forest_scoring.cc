// Takes 512 rows through a tree at once, as one bit each. A split parts the set of rows that reach
// it, and the turns that a row takes spell the number of its leaf.

#include <algorithm>
#include <array>
#include <bit>

#include "models/predict/forest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/predict/forest_scoring.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kWordRows = 64;
constexpr size_t kBlockRows = 512;
using RowSet = std::array<uint64_t, kBlockRows / kWordRows>;

class RowBlock {
 public:
  RowBlock(const Forest& forest, const FeatureMatrix& features)
      : forest_(forest), features_(features), numbers_(features.width()), sets_(features.width()) {
    for (const Forest::Node& node : forest.nodes) {
      if (node.feature == Forest::Node::kLeaf) continue;
      sets_[node.feature].resize(features.levels[node.feature] + 1);
      if (node.right_levels == 0) numbers_[node.feature].resize(kBlockRows);
    }
  }

  // Adds every tree's leaves to the logits of the rows from `first` on.
  void Score(size_t first, std::span<double> logits) {
    Load(first, logits.size());
    RowSet all{};
    all.fill(~uint64_t{0});
    for (size_t tree = 0; tree < forest_.roots.size();) {
      for (Leaves& leaves : leaves_) {
        turns_ = {};
        leaves.values[0] = 0;
        if (tree < forest_.roots.size())
          Visit(forest_.nodes[forest_.roots[tree++]], all, 0, 0, leaves);
        NumberLeaves(leaves);
      }
      for (size_t i = 0; i < logits.size(); ++i) {
        double sum = logits[i];
        for (const Leaves& leaves : leaves_) sum += leaves.values[leaves.paths[i]];
        logits[i] = sum;
      }
    }
  }

 private:
  // Of one tree: by row, its path; and by path, its value.
  struct Leaves {
    std::array<uint8_t, kBlockRows> paths{};
    std::array<double, 1 << Forest::kMostDepth> values{};
  };

  void Load(size_t first, size_t count) {
    for (size_t f = 0; f < features_.width(); ++f) {
      if (sets_[f].empty()) continue;
      std::ranges::fill(sets_[f], RowSet{});
      const size_t levels = features_.levels[f];
      for (size_t i = 0; i < count; ++i) {
        const float cell = features_.Row(first + i)[f];
        if (!numbers_[f].empty()) numbers_[f][i] = cell;
        if (levels == 0 && !std::isnan(cell)) continue;
        sets_[f][std::isnan(cell) ? levels : static_cast<size_t>(cell)][i / kWordRows] |=
            uint64_t{1} << i % kWordRows;
      }
    }
  }

  [[nodiscard]] HWY_INLINE RowSet GoingRight(const Forest::Node& node) const {
    const std::vector<RowSet>& sets = sets_[node.feature];
    RowSet right = node.missing_left ? RowSet{} : sets.back();
    for (uint64_t levels = node.right_levels; levels != 0; levels &= levels - 1) {
      const size_t level = std::countr_zero(levels);
      if (level + 1 >= sets.size()) break;
      for (size_t word = 0; word < right.size(); ++word) right[word] |= sets[level][word];
    }
    if (node.right_levels != 0) return right;
    const hn::CappedTag<float, kWordRows> tag;
    const auto threshold = hn::Set(tag, node.value);
    const float* cells = numbers_[node.feature].data();
    for (uint64_t& word : right) {
      for (size_t i = 0; i < kWordRows; i += hn::Lanes(tag), cells += hn::Lanes(tag)) {
        uint64_t some = 0;
        hn::StoreMaskBits(tag, hn::Ge(hn::LoadU(tag, cells), threshold),
                          reinterpret_cast<uint8_t*>(&some));
        word |= some << i;
      }
    }
    return right;
  }

  // Bit d of `path` is set if the way here turned right at depth d.
  void Visit(const Forest::Node& node, const RowSet& rows, size_t depth, size_t path,
             Leaves& leaves) {
    if (node.feature == Forest::Node::kLeaf) {
      leaves.values[path] = node.value;
      return;
    }
    RowSet right = GoingRight(node);
    RowSet left{};
    for (size_t word = 0; word < rows.size(); ++word) {
      right[word] &= rows[word];
      left[word] = rows[word] ^ right[word];
      turns_[depth][word] |= right[word];
    }
    Visit(forest_.nodes[node.left], left, depth + 1, path, leaves);
    Visit(forest_.nodes[node.right], right, depth + 1, path | size_t{1} << depth, leaves);
  }

  HWY_INLINE void NumberLeaves(Leaves& leaves) const {
    const hn::CappedTag<uint8_t, kWordRows> tag;
    for (size_t i = 0; i < kBlockRows; i += hn::Lanes(tag)) {
      auto paths = hn::Zero(tag);
      for (size_t depth = 0; depth < turns_.size(); ++depth) {
        const uint64_t some = turns_[depth][i / kWordRows] >> i % kWordRows;
        paths = hn::Or(paths, hn::IfThenElseZero(
                                  hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&some)),
                                  hn::Set(tag, static_cast<uint8_t>(1U << depth))));
      }
      hn::StoreU(paths, tag, &leaves.paths[i]);
    }
  }

  const Forest& forest_;
  const FeatureMatrix& features_;
  // By feature, if a split needs them: its cells; and the rows of each level, and then the blanks.
  std::vector<std::vector<float>> numbers_;
  std::vector<std::vector<RowSet>> sets_;
  // For the present tree: by depth, the rows that turn right.
  std::array<RowSet, Forest::kMostDepth> turns_{};
  // A few trees are added to the logits at a time.
  std::array<Leaves, 4> leaves_{};
};

std::vector<double> LogitsKernel(const Forest& forest, const FeatureMatrix& features) {
  std::vector<double> logits(features.rows(), forest.base_logit);
  RowBlock block(forest, features);
  for (size_t first = 0; first < logits.size(); first += kBlockRows)
    block.Score(first,
                std::span(logits).subspan(first, std::min(kBlockRows, logits.size() - first)));
  return logits;
}

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab {

HWY_EXPORT(LogitsKernel);

std::vector<double> Forest::Logits(const FeatureMatrix& features) const {
  // For fewer, following each row's own path is quicker.
  constexpr size_t kFewestForABlock = 32;
  if (features.rows() >= kFewestForABlock)
    return HWY_DYNAMIC_DISPATCH(LogitsKernel)(*this, features);
  std::vector<double> logits(features.rows(), base_logit);
  for (size_t row = 0; row < logits.size(); ++row) {
    for (const int32_t root : roots) {
      const Node* node = &nodes[root];
      while (node->feature != Node::kLeaf)
        node = &nodes[node->GoesLeft(features.Row(row)[node->feature]) ? node->left : node->right];
      logits[row] += node->value;
    }
  }
  return logits;
}

}  // namespace churnlab
#endif

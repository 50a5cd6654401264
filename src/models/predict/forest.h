#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "models/encode/features.h"

namespace churnlab {

// Trees whose leaves add up to a logit. They are kept in our own form, since XGBoost's versions
// misread each other's files.
struct Forest {
  // The most splits on a path. TreeExplainer is exact up to here, and released models go this deep.
  static constexpr int kMostDepth = 8;

  struct Node {
    static constexpr int32_t kLeaf = -1;

    int32_t feature = kLeaf;
    // Children always come later in `nodes`.
    int32_t left = 0;
    int32_t right = 0;
    // A leaf's logit, or the threshold below which a number goes left.
    float value = 0;
    // For a category, a bit for each level that goes right; 0 for a number.
    uint64_t right_levels = 0;
    // The training weight that reached the node, which explanations need.
    float cover = 0;
    bool missing_left = false;

    [[nodiscard]] bool GoesLeft(float cell) const {
      if (std::isnan(cell)) return missing_left;
      if (right_levels == 0) return cell < value;
      return (right_levels >> static_cast<unsigned>(cell) & 1) == 0;
    }
  };

  // `levels` is that of the FeatureMatrix that it will score.
  static Forest Load(const ModelReader& in, const std::vector<int>& levels);
  void Save(ModelWriter out) const;
  [[nodiscard]] std::vector<double> Logits(const FeatureMatrix& features) const;

  double base_logit = 0;
  std::vector<int32_t> roots;
  std::vector<Node> nodes;
};

}  // namespace churnlab

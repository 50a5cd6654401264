#pragma once

#include <array>

#include "models/predict/shap.h"

namespace churnlab {

inline constexpr size_t kMostShapPoints = 4;

// Exact SHAP values of a forest (Lundberg et al., 2020), with absent features following the trees'
// cover. It holds what is the same for every row, 50 numbers for each split. T is double or
// float, which is twice as fast and good to about six digits.
//
// Let each feature be known with probability t. A leaf's weight is then a product over the features
// on its path, and a Shapley value is the integral over t of the derivative by its own feature's
// probability (Owen, 1972). That is a polynomial, so quadrature is exact and one pass over the tree
// is enough.
template <typename T>
class TreeExplainer {
 public:
  // A quantity at one t. It depends on whether a row passed the earlier splits on this split's
  // feature, and on whether it also goes left here.
  struct ByPassing {
    T always = 0;
    T if_passed = 0;
    T if_left = 0;
  };

  // A child that splits again has a factor on the path's weight, and a change in that weight's
  // relative slope. A leaf's have its value in them, and the second has the first.
  struct Branch {
    std::array<ByPassing, kMostShapPoints> factor{};
    std::array<ByPassing, kMostShapPoints> slope{};
  };

  // Splits are listed depth first, left before right.
  struct Fork {
    Forest::Node node;
    bool left_splits = false;
    bool right_splits = false;
    // The left child and the right. Two leaves are added up in the first.
    std::array<Branch, 2> branches{};
  };

  explicit TreeExplainer(const Forest& forest);

  // Of the quadrature: 3 or 4.
  [[nodiscard]] size_t points() const { return points_; }
  [[nodiscard]] const std::vector<Fork>& forks() const { return forks_; }

 private:
  // `unknown` has, by feature, the share of the cover that its splits so far let through.
  void AddForks(const Forest& forest, const Forest::Node& node, std::vector<double>& unknown);

  size_t points_;
  std::vector<Fork> forks_;
};

// These are compiled for each instruction set.
ShapValues ExplainRows(const TreeExplainer<double>& explainer, const FeatureMatrix& features);
ShapValues ExplainRows(const TreeExplainer<float>& explainer, const FeatureMatrix& features);

inline ShapValues TreeShap(const Forest& forest, const FeatureMatrix& features) {
  return ExplainRows(TreeExplainer<double>(forest), features);
}

}  // namespace churnlab

// Takes tiles of rows through a TreeExplainer's forks.

#include "models/predict/tree_shap.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/predict/tree_shap_rows.cc"
#include <hwy/foreach_target.h>

#include "models/predict/split_tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T, size_t kPoints>
class Walk {
 public:
  using Fork = typename TreeExplainer<T>::Fork;

  Walk(const SplitTile& tile, size_t width) : tile_(tile), passed_(width, &ones_), values_(width) {
    ones_.fill(1);
  }

  // By feature.
  const std::vector<ByRow<T>>& Run(const std::vector<Fork>& forks) {
    for (ByRow<T>& values : values_) std::fill_n(values.begin(), tile_.lanes(), 0);
    RowsAtPoints weights;
    for (next_ = forks.data(); next_ != forks.data() + forks.size();) {
      for (ByRow<T>& one : weights) std::fill_n(one.begin(), tile_.lanes(), 1);
      Visit(weights);
    }
    return values_;
  }

 private:
  using RowsAtPoints = std::array<ByRow<T>, kPoints>;
  using Tag = hn::CappedTag<T, kLaneStep>;
  using Some = hn::Vec<Tag>;

  // `passed` and `left` are 1 or 0 by row.
  static HWY_INLINE Some FactorAt(const typename TreeExplainer<T>::ByPassing& of, Some passed,
                                  Some left) {
    const Tag tag;
    return hn::MulAdd(left, hn::Set(tag, of.if_left),
                      hn::MulAdd(passed, hn::Set(tag, of.if_passed), hn::Set(tag, of.always)));
  }

  // Takes the next fork. Its path's `weights` become the sum of its leaves' values by their
  // weights.
  void Visit(RowsAtPoints& weights) {
    const Fork& fork = *next_++;
    ByRow<T> left;
    const ByRow<T>& passed = *passed_[fork.node.feature];
    tile_.WithSplit(fork.node, [&](const auto& goes_left) {
      tile_.ForEachLane([&](size_t i) {
        const T earlier = passed[i];
        left[i] = goes_left(i) ? earlier : 0;
      });
    });
    if (!fork.left_splits && !fork.right_splits)
      return Gather<1>(fork, left, {&weights, nullptr}, weights);
    RowsAtPoints under_left;
    RowsAtPoints under_right;
    if (fork.left_splits) Descend(fork, 0, left, left, weights, under_left);
    if (fork.right_splits) {
      ByRow<T> right;
      tile_.ForEachLane([&](size_t i) { right[i] = passed[i] - left[i]; });
      Descend(fork, 1, left, right, weights, under_right);
    }
    Gather<2>(
        fork, left,
        {fork.left_splits ? &under_left : &weights, fork.right_splits ? &under_right : &weights},
        weights);
  }

  HWY_INLINE void Descend(const Fork& fork, size_t side, const ByRow<T>& left,
                          const ByRow<T>& taken, const RowsAtPoints& weights, RowsAtPoints& under) {
    const Tag tag;
    const ByRow<T>* const passed = std::exchange(passed_[fork.node.feature], &taken);
    const auto factors = fork.branches[side].factor;
    for (size_t i = 0, lanes = tile_.lanes(); i < lanes; i += hn::Lanes(tag)) {
      const Some earlier = hn::Load(tag, &(*passed)[i]);
      const Some here = hn::Load(tag, &left[i]);
      for (size_t q = 0; q < kPoints; ++q) {
        hn::Store(hn::Load(tag, &weights[q][i]) * FactorAt(factors[q], earlier, here), tag,
                  &under[q][i]);
      }
    }
    Visit(under);
    passed_[fork.node.feature] = passed;
  }

  // A branch's source is the sum from below it or, for a leaf, `weights` itself.
  template <size_t kBranches>
  HWY_INLINE void Gather(const Fork& fork, const ByRow<T>& left,
                         const std::array<const RowsAtPoints*, 2> sources, RowsAtPoints& weights) {
    const Tag tag;
    const T* const passed = passed_[fork.node.feature]->data();
    T* const values = values_[fork.node.feature].data();
    for (size_t i = 0, lanes = tile_.lanes(); i < lanes; i += hn::Lanes(tag)) {
      const Some earlier = hn::Load(tag, passed + i);
      const Some here = hn::Load(tag, &left[i]);
      Some if_passed = hn::Zero(tag);
      Some if_left = hn::Zero(tag);
#pragma GCC unroll 4
      for (size_t q = 0; q < kPoints; ++q) {
        Some total = hn::Zero(tag);
#pragma GCC unroll 2
        for (size_t side = 0; side < kBranches; ++side) {
          const auto& branch = fork.branches[side];
          const Some source = hn::Load(tag, &(*sources[side])[q][i]);
          if_passed = hn::MulAdd(source, hn::Set(tag, branch.slope[q].if_passed), if_passed);
          if_left = hn::MulAdd(source, hn::Set(tag, branch.slope[q].if_left), if_left);
          total = kBranches == 1 || sources[side] == &weights
                      ? hn::MulAdd(source, FactorAt(branch.factor[q], earlier, here), total)
                      : total + source;
        }
        hn::Store(total, tag, &weights[q][i]);
      }
      hn::Store(
          hn::MulAdd(here, if_left, hn::MulAdd(earlier, if_passed, hn::Load(tag, values + i))), tag,
          values + i);
    }
  }

  const SplitTile& tile_;
  const Fork* next_ = nullptr;
  ByRow<T> ones_;
  // By feature, 1 for each row that has passed its splits on this path.
  std::vector<const ByRow<T>*> passed_;
  std::vector<ByRow<T>> values_;
};

template <typename T, size_t kPoints>
ShapValues ExplainAt(const TreeExplainer<T>& explainer, const FeatureMatrix& features) {
  ShapValues values(features.width());
  for (std::vector<double>& own : values) own.reserve(features.rows());
  SplitTile tile(features);
  Walk<T, kPoints> walk(tile, features.width());
  for (size_t first = 0; first < features.rows(); first += kTileRows) {
    const size_t count = tile.Load(first);
    auto feature = values.begin();
    for (const ByRow<T>& some : walk.Run(explainer.forks())) {
      feature->insert(feature->end(), some.begin(), some.begin() + count);
      ++feature;
    }
  }
  return values;
}

ShapValues ExactKernel(const TreeExplainer<double>& explainer, const FeatureMatrix& features) {
  return (explainer.points() == 3 ? ExplainAt<double, 3> : ExplainAt<double, 4>)(explainer,
                                                                                 features);
}

ShapValues RoughKernel(const TreeExplainer<float>& explainer, const FeatureMatrix& features) {
  return (explainer.points() == 3 ? ExplainAt<float, 3> : ExplainAt<float, 4>)(explainer, features);
}

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab {

HWY_EXPORT(ExactKernel);
HWY_EXPORT(RoughKernel);

ShapValues ExplainRows(const TreeExplainer<double>& explainer, const FeatureMatrix& features) {
  return HWY_DYNAMIC_DISPATCH(ExactKernel)(explainer, features);
}

ShapValues ExplainRows(const TreeExplainer<float>& explainer, const FeatureMatrix& features) {
  return HWY_DYNAMIC_DISPATCH(RoughKernel)(explainer, features);
}

}  // namespace churnlab
#endif

// Let each feature be known with probability t. A leaf's weight is then a product over the features
// on its path, and a Shapley value is the integral over t of the derivative by its own feature's
// probability (Owen, 1972). That is a polynomial, so quadrature is exact and one pass over the tree
// is enough.

#include "models/predict/shap.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/predict/tree_shap.cc"
#include <hwy/foreach_target.h>

#include "models/predict/split_tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

// Gauss-Legendre on [0, 1], exact up to degree 7.
constexpr size_t kCount = 4;
static_assert(Forest::kMostDepth <= 2 * kCount);
using AtPoints = std::array<double, kCount>;
constexpr AtPoints kPoints = {0.06943184420297371, 0.33000947820757187, 0.6699905217924281,
                              0.9305681557970262};
constexpr AtPoints kWeights = {0.17392742256872692, 0.32607257743127305, 0.32607257743127305,
                               0.17392742256872692};
using RowsAtPoints = std::array<ByRow<double>, kCount>;

// What the splits on one feature let through, so far down a path: a share of the cover if the
// feature is unknown, and by row 1 or 0 if it is known.
struct Passage {
  double unknown;
  const ByRow<double>* known;
};

// A quantity of one step down a path, which is linear in whether the row passed the feature's
// earlier splits, and in whether it passes this one too.
struct ByPassing {
  AtPoints above;
  AtPoints below;
};

// The factor on the path's weight, less `part`; and the change in the weight's relative slope,
// since an earlier split on the feature has counted these leaves at its own.
struct Step {
  HWY_INLINE Step(double unknown, double part) {
    for (size_t q = 0; q < kCount; ++q) {
      const double t = kPoints[q];
      const double over_above = 1 / (unknown + (1 - unknown) * t);
      const double below = unknown * part + (1 - unknown * part) * t;
      factor.above[q] = unknown * part * (1 - t) * over_above - part;
      factor.below[q] = t * over_above;
      slope.above[q] = kWeights[q] * (-1 / (1 - t) - (1 - unknown) * over_above);
      slope.below[q] = kWeights[q] * ((1 - unknown * part) / below + 1 / (1 - t));
    }
  }

  ByPassing factor;
  ByPassing slope;
};

class Walk {
 public:
  Walk(const Forest& forest, const SplitTile& tile, size_t width)
      : forest_(forest), tile_(tile), passages_(width, {1, &all_[0]}), values_(width) {
    for (ByRow<double>& ones : all_) ones.fill(1);
  }

  // By feature.
  const std::vector<ByRow<double>>& Run() {
    for (ByRow<double>& values : values_) values.fill(0);
    RowsAtPoints total;
    for (const int32_t root : forest_.roots) {
      if (forest_.nodes[root].feature != Forest::Node::kLeaf)
        Visit(forest_.nodes[root], all_, total);
    }
    return values_;
  }

 private:
  // Sums the leaves' values under a split by their weights.
  void Visit(const Forest::Node& node, const RowsAtPoints& weight, RowsAtPoints& total) {
    ByRow<double> known;
    const ByRow<double>& above = *passages_[node.feature].known;
    tile_.WithSplit(node, [&](const auto& goes_left) {
#pragma omp simd
      for (size_t i = 0; i < kTileRows; ++i) {
        const double passed = above[i];
        known[i] = goes_left(i) ? passed : 0;
      }
    });
    Descend<false>(node, forest_.nodes[node.left], known, weight, total);
    for (size_t i = 0; i < kTileRows; ++i) known[i] = above[i] - known[i];
    Descend<true>(node, forest_.nodes[node.right], known, weight, total);
  }

  template <bool kAdds>
  HWY_INLINE void Descend(const Forest::Node& node, const Forest::Node& child,
                          const ByRow<double>& known, const RowsAtPoints& weight,
                          RowsAtPoints& total) {
    const Passage passage = passages_[node.feature];
    const ByRow<double>& above = *passage.known;
    const double part = std::clamp(double{child.cover} / node.cover, 1e-30, 1.0);
    const Step step(passage.unknown, part);
    const auto next_weight = [&](size_t q, size_t i) {
      return weight[q][i] *
             (part + above[i] * step.factor.above[q] + known[i] * step.factor.below[q]);
    };
    ByRow<double>& values = values_[node.feature];
    const auto gather = [&](const auto& under) {
#pragma omp simd
      for (size_t i = 0; i < kTileRows; ++i) {
        double if_above = 0;
        double if_below = 0;
#pragma GCC unroll 4
        for (size_t q = 0; q < kCount; ++q) {
          const double sum = under(q, i);
          if_above += sum * step.slope.above[q];
          if_below += sum * step.slope.below[q];
          total[q][i] = kAdds ? total[q][i] + sum : sum;
        }
        values[i] += above[i] * if_above + known[i] * if_below;
      }
    };
    if (child.feature == Forest::Node::kLeaf) {
      const double value = child.value;
      return gather([&](size_t q, size_t i) { return next_weight(q, i) * value; });
    }
    RowsAtPoints next;
    RowsAtPoints under;
    for (size_t q = 0; q < kCount; ++q) {
#pragma omp simd
      for (size_t i = 0; i < kTileRows; ++i) next[q][i] = next_weight(q, i);
    }
    passages_[node.feature] = {passage.unknown * part, &known};
    Visit(child, next, under);
    passages_[node.feature] = passage;
    gather([&](size_t q, size_t i) { return under[q][i]; });
  }

  const Forest& forest_;
  const SplitTile& tile_;
  RowsAtPoints all_;
  std::vector<Passage> passages_;
  std::vector<ByRow<double>> values_;
};

ShapValues TreeShapKernel(const Forest& forest, const FeatureMatrix& features) {
  ShapValues values(features.width());
  SplitTile tile(features);
  Walk walk(forest, tile, features.width());
  for (size_t first = 0; first < features.rows(); first += kTileRows) {
    const size_t count = tile.Load(first);
    auto feature = values.begin();
    for (const ByRow<double>& some : walk.Run()) {
      feature->insert(feature->end(), some.begin(), some.begin() + count);
      ++feature;
    }
  }
  return values;
}

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab {

HWY_EXPORT(TreeShapKernel);

ShapValues TreeShap(const Forest& forest, const FeatureMatrix& features) {
  return HWY_DYNAMIC_DISPATCH(TreeShapKernel)(forest, features);
}

}  // namespace churnlab
#endif

// Takes a tile of rows through a tree's splits. Highway includes this once for each instruction
// set.
#if defined(CHURNLAB_PREDICT_SPLIT_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CHURNLAB_PREDICT_SPLIT_TILE_INL_H_
#undef CHURNLAB_PREDICT_SPLIT_TILE_INL_H_
#else
#define CHURNLAB_PREDICT_SPLIT_TILE_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "models/predict/forest.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

// Every row of a tile meets every split, so that vector lanes run across rows and nothing branches.
inline constexpr size_t kTileRows = 128;
// A tile that is not full is worked on up to a multiple of this.
inline constexpr size_t kLaneStep = 16;

template <typename T>
struct alignas(64) ByRow : std::array<T, kTileRows> {};

class SplitTile {
 public:
  explicit SplitTile(const FeatureMatrix& features)
      : features_(features), cells_(features.width()), bits_(features.width()) {}

  // Returns how many rows there are from `first` on. Further lanes keep what they held.
  size_t Load(size_t first) {
    const size_t count = std::min(kTileRows, features_.rows() - first);
    for (size_t f = 0; f < features_.width(); ++f) {
      for (size_t i = 0; i < count; ++i) cells_[f][i] = features_.Row(first + i)[f];
      for (int word = 0; features_.levels[f] > 0 && word <= features_.levels[f] / 32; ++word) {
        for (size_t i = 0; i < count; ++i) {
          const int bit = std::isnan(cells_[f][i]) ? 0 : static_cast<int>(cells_[f][i]) + 1;
          bits_[f][word][i] = bit / 32 == word ? 1U << (bit % 32) : 0;
        }
      }
    }
    lanes_ = (count + kLaneStep - 1) / kLaneStep * kLaneStep;
    return count;
  }

  [[nodiscard]] size_t lanes() const { return lanes_; }

  template <typename Visit>
  HWY_INLINE void ForEachLane(const Visit& visit) const {
    if (lanes_ == kTileRows) {
#pragma omp simd
      for (size_t i = 0; i < kTileRows; ++i) visit(i);
      return;
    }
    for (size_t first = 0; first < lanes_; first += kLaneStep) {
#pragma omp simd
      for (size_t i = first; i < first + kLaneStep; ++i) visit(i);
    }
  }

  // Calls `use` with a test of whether a lane goes left.
  template <typename Use>
  HWY_INLINE void WithSplit(const Forest::Node& node, const Use& use) const {
    if (node.right_levels == 0) {
      const float* cells = cells_[node.feature].data();
      const float threshold = node.value;
      if (node.missing_left) return use([=](size_t i) { return !(cells[i] >= threshold); });
      return use([=](size_t i) { return cells[i] < threshold; });
    }
    const Words& bits = bits_[node.feature];
    const auto low = static_cast<uint32_t>(node.right_levels << 1 | (node.missing_left ? 0 : 1));
    if (features_.levels[node.feature] < 32)
      return use([&bits, low](size_t i) { return (bits[0][i] & low) == 0; });
    const auto middle = static_cast<uint32_t>(node.right_levels >> 31);
    const auto high = static_cast<uint32_t>(node.right_levels >> 63);
    use([&bits, low, middle, high](size_t i) {
      return ((bits[0][i] & low) | (bits[1][i] & middle) | (bits[2][i] & high)) == 0;
    });
  }

 private:
  // A category as one set bit: the first for a blank, and then one for each level.
  using Words = std::array<ByRow<uint32_t>, kMostFeatureLevels / 32 + 1>;

  const FeatureMatrix& features_;
  std::vector<ByRow<float>> cells_;
  std::vector<Words> bits_;
  size_t lanes_ = 0;
};

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

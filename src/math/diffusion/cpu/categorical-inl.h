// Diffusion of one categorical column, for a vector of rows. A column's levels lie kTileRows apart.
// Highway includes this once for each instruction set.
#if defined(CHURNLAB_DIFFUSION_CPU_CATEGORICAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CHURNLAB_DIFFUSION_CPU_CATEGORICAL_INL_H_
#undef CHURNLAB_DIFFUSION_CPU_CATEGORICAL_INL_H_
#else
#define CHURNLAB_DIFFUSION_CPU_CATEGORICAL_INL_H_
#endif

#include "math/diffusion/draws.h"
#include "math/nn/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::diffusion::cpu::HWY_NAMESPACE {

// NOLINTNEXTLINE(google-build-using-namespace): the helpers of this same instruction set.
using namespace nn::HWY_NAMESPACE;

// keep * x + lose / levels.
struct Mixer {
  Vec keep;
  Vec floor;

  HWY_INLINE Vec operator()(Vec share) const { return hn::MulAdd(keep, share, floor); }
};

HWY_INLINE Mixer MakeMixer(Vec keep, Vec lose, size_t levels) {
  return {keep, lose * Splat(1.0F / static_cast<float>(levels))};
}

HWY_INLINE Vec IsLevel(Vec codes, size_t level) {
  return hn::IfThenElseZero(codes == Splat(static_cast<float>(level)), Splat(1));
}

HWY_INLINE void PutOneHot(Vec codes, size_t levels, float* column) {
  for (size_t k = 0; k < levels; ++k) Put(IsLevel(codes, k), column + k * kTileRows);
}

HWY_INLINE void SoftmaxInPlace(size_t levels, float* column) {
  float* const end = column + levels * kTileRows;
  Vec largest = Get(column);
  for (float* at = column; at != end; at += kTileRows) largest = hn::Max(largest, Get(at));
  Vec total = Splat(0);
  for (float* at = column; at != end; at += kTileRows) {
    const Vec weight = Exp(Get(at) - largest);
    Put(weight, at);
    total = total + weight;
  }
  const Vec scale = Splat(1) / total;
  for (float* at = column; at != end; at += kTileRows) Put(Get(at) * scale, at);
}

// The first level at which the running sum of the column's weights passes `threshold`.
HWY_INLINE Vec DrawLevel(size_t levels, const float* column, Vec threshold) {
  Vec below = Splat(0);
  Vec codes = Splat(0);
  for (size_t k = 0; k + 1 < levels; ++k) {
    below = below + Get(column + k * kTileRows);
    codes = codes + hn::IfThenElseZero(below <= threshold, Splat(1));
  }
  return codes;
}

// Draws x_t from q(x_t | x_0), as a one-hot in `column`, and returns its codes.
HWY_INLINE Vec DrawNoised(Vec clean, const Mixer& mixer, Vec uniform, size_t levels,
                          float* column) {
  for (size_t k = 0; k < levels; ++k) Put(mixer(IsLevel(clean, k)), column + k * kTileRows);
  const Vec codes = DrawLevel(levels, column, uniform);
  PutOneHot(codes, levels, column);
  return codes;
}

}  // namespace churnlab::diffusion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

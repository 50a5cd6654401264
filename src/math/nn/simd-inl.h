// Vector helpers for kernels. Highway includes this once for each instruction set.
#if defined(CHURNLAB_NN_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CHURNLAB_NN_SIMD_INL_H_
#undef CHURNLAB_NN_SIMD_INL_H_
#else
#define CHURNLAB_NN_SIMD_INL_H_
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <numbers>

#include "base/random/stream.h"
#include "math/nn/buffer.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kVectorFloats>;
using Vec = hn::Vec<Tag>;

HWY_INLINE size_t Lanes() { return hn::Lanes(Tag()); }
HWY_INLINE Vec Splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Vec Get(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void Put(Vec values, float* to) { hn::StoreU(values, Tag(), to); }
HWY_INLINE float Total(Vec values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }
HWY_INLINE Vec Log(Vec x) { return hn::Log(Tag(), x); }
HWY_INLINE Vec Clamp(Vec x, float low, float high) {
  return hn::Min(hn::Max(x, Splat(low)), Splat(high));
}

// Nearly to float precision, in about half the instructions of Highway's. The bound keeps results,
// and their products with small weights, clear of subnormals.
HWY_INLINE Vec Exp(Vec x) {
  const Vec power = Clamp(x * Splat(std::numbers::log2e_v<float>), -72, 72);
  // Adding this rounds to a whole number, and leaves it in the lowest bits.
  const Vec rounder = Splat(0x1.8p23F);
  const Vec rounded = power + rounder;
  const Vec rest = power - (rounded - rounder);
  // 2^rest, by interpolation at the Chebyshev nodes of [-1/2, 1/2].
  Vec sum = Splat(0.00133908634F);
  for (const float coefficient :
       {0.00967603192F, 0.0555035711F, 0.240221075F, 0.693147188F, 1.00000008F})
    sum = hn::MulAdd(sum, rest, Splat(coefficient));
  const hn::RebindToUnsigned<Tag> bits;
  return hn::BitCast(Tag(), hn::BitCast(bits, sum) + hn::ShiftLeft<23>(hn::BitCast(bits, rounded)));
}

HWY_INLINE void Put(Vec values, OperandView to, size_t index) {
  if (to.precision == Precision::kFloat32) return Put(values, static_cast<float*>(to.data) + index);
  // Round by hand: Highway 1.0 truncates, and later versions leave a rounded value alone.
  const hn::RebindToUnsigned<Tag> bits;
  const auto rounded =
      (hn::BitCast(bits, values) + hn::Set(bits, 0x8000)) & hn::Set(bits, 0xFFFF0000);
  const hn::Rebind<hwy::bfloat16_t, Tag> halves;
  hn::StoreU(hn::DemoteTo(halves, hn::BitCast(Tag(), rounded)), halves,
             static_cast<hwy::bfloat16_t*>(to.data) + index);
}

HWY_INLINE Vec Polynomial(Vec x, const std::array<float, 9>& highest_first) {
  Vec sum = Splat(0);
  for (const float coefficient : highest_first) sum = hn::MulAdd(sum, x, Splat(coefficient));
  return sum;
}

// The inverse normal CDF, by the single-precision erfinv of Giles (2010).
HWY_INLINE Vec NormalQuantile(Vec u) {
  const Vec w = hn::Neg(Log(Splat(4) * u * (Splat(1) - u)));
  const Vec centre = Polynomial(w - Splat(2.5F), {2.81022636e-08F, 3.43273939e-07F, -3.5233877e-06F,
                                                  -4.39150654e-06F, 0.00021858087F, -0.00125372503F,
                                                  -0.00417768164F, 0.246640727F, 1.50140941F});
  const Vec tail =
      Polynomial(hn::Sqrt(hn::Abs(w)) - Splat(3),
                 {-0.000200214257F, 0.000100950558F, 0.00134934322F, -0.00367342844F,
                  0.00573950773F, -0.0076224613F, 0.00943887047F, 1.00167406F, 2.83297682F});
  return hn::IfThenElse(w < Splat(5), centre, tail) * (u + u - Splat(1)) * Splat(1.41421356F);
}

// Fills a tile with stream.Uniform(first_row + row, feature). `to` needs room for the features
// rounded up to a multiple of four. The compiler vectorises the inner loop for this target.
template <size_t kRows>
void FillUniforms(RandomStream stream, uint64_t first_row, size_t features,
                  float* HWY_RESTRICT to) {
  for (uint32_t block = 0; block < RoundUp(features, 4) / 4; ++block, to += 4 * kRows) {
    for (size_t row = 0; row < kRows; ++row) {
      const RandomWords words = stream.Block(first_row + row, block);
      to[row] = ToUniform(words.a);
      to[kRows + row] = ToUniform(words.b);
      to[2 * kRows + row] = ToUniform(words.c);
      to[3 * kRows + row] = ToUniform(words.d);
    }
  }
}

}  // namespace churnlab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

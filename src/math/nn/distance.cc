#include "math/nn/distance.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/nn/distance.cc"
#include <hwy/foreach_target.h>

#include "math/nn/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::nn::HWY_NAMESPACE {

void AddSquaredGapsKernel(const float* column, float own, std::span<float> squares) {
  size_t i = 0;
  for (; i + Lanes() <= squares.size(); i += Lanes()) {
    const Vec gap = Get(column + i) - Splat(own);
    Put(hn::MulAdd(gap, gap, Get(&squares[i])), &squares[i]);
  }
  for (; i < squares.size(); ++i) squares[i] += (column[i] - own) * (column[i] - own);
}

void AddMismatchesKernel(const int32_t* column, int32_t own, float mismatch,
                         std::span<float> squares) {
  const hn::RebindToSigned<Tag> codes;
  size_t i = 0;
  for (; i + Lanes() <= squares.size(); i += Lanes()) {
    const auto same = hn::RebindMask(Tag(), hn::LoadU(codes, column + i) == hn::Set(codes, own));
    Put(Get(&squares[i]) + hn::IfThenZeroElse(same, Splat(mismatch)), &squares[i]);
  }
  for (; i < squares.size(); ++i) squares[i] += column[i] == own ? 0 : mismatch;
}

}  // namespace churnlab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::nn {

HWY_EXPORT(AddSquaredGapsKernel);
HWY_EXPORT(AddMismatchesKernel);

void AddSquaredGaps(const float* column, float own, std::span<float> squares) {
  HWY_DYNAMIC_DISPATCH(AddSquaredGapsKernel)(column, own, squares);
}

void AddMismatches(const int32_t* column, int32_t own, float mismatch, std::span<float> squares) {
  HWY_DYNAMIC_DISPATCH(AddMismatchesKernel)(column, own, mismatch, squares);
}

}  // namespace churnlab::nn
#endif

#include "math/nn/activation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/nn/activation.cc"
#include <hwy/foreach_target.h>

#include "math/nn/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::nn::HWY_NAMESPACE {

// The arguments are taken by value, so that the compiler knows that no store changes them.
template <Activation kActivation>
void ActivateAs(const ActivateArgs args) {
  const Vec one = Splat(1);
  for (size_t feature = 0; feature < args.shape.features; ++feature) {
    const Vec bias = Splat(args.bias[feature]);
    const size_t begin = feature * args.shape.rows;
    for (size_t i = begin; i < begin + args.shape.rows; i += Lanes()) {
      Vec y = Get(args.sums + i) + bias;
      if constexpr (kActivation == Activation::kRelu) {
        if (args.keep_slopes) Put(hn::IfThenElseZero(y > Splat(0), one), args.sums + i);
        y = hn::Max(y, Splat(0));
      } else if constexpr (kActivation == Activation::kSilu) {
        const Vec sigmoid = one / (one + Exp(hn::Neg(y)));
        y = y * sigmoid;
        if (args.keep_slopes) Put(hn::MulAdd(y, one - sigmoid, sigmoid), args.sums + i);
      }
      if (args.skip != nullptr) y = y + Get(args.skip + i);
      if (args.values != nullptr) Put(y, args.values + i);
      if (args.operand.data != nullptr) Put(y, args.operand, i);
    }
  }
}

void ActivateKernel(const ActivateArgs& args) {
  switch (args.activation) {
    case Activation::kIdentity:
      return ActivateAs<Activation::kIdentity>(args);
    case Activation::kRelu:
      return ActivateAs<Activation::kRelu>(args);
    case Activation::kSilu:
      return ActivateAs<Activation::kSilu>(args);
  }
}

void BackpropagateKernel(const BackpropagateArgs args) {
  for (size_t feature = 0; feature < args.shape.features; ++feature) {
    Vec sum = Splat(0);
    const size_t begin = feature * args.shape.rows;
    for (size_t i = begin; i < begin + args.shape.rows; i += Lanes()) {
      Vec gradient = Get(args.by_output + i);
      if (args.slopes != nullptr) gradient = gradient * Get(args.slopes + i);
      if (args.values != nullptr) Put(gradient, args.values + i);
      Put(gradient, args.operand, i);
      sum = sum + gradient;
    }
    args.by_bias[feature] = Total(sum) + (args.accumulate ? args.by_bias[feature] : 0);
  }
}

void AddRepeatedKernel(TileShape shape, const float* repeated, size_t period, float* tile) {
  for (size_t feature = 0; feature < shape.features; ++feature, repeated += period) {
    for (size_t start = 0; start < shape.rows; start += period, tile += period) {
      for (size_t i = 0; i < period; i += Lanes()) Put(Get(tile + i) + Get(repeated + i), tile + i);
    }
  }
}

void SumRepeatsKernel(TileShape shape, const float* tile, size_t period, float* sums) {
  for (size_t feature = 0; feature < shape.features; ++feature, tile += shape.rows) {
    for (size_t i = 0; i < period; i += Lanes()) {
      Vec sum = Splat(0);
      for (size_t row = i; row < shape.rows; row += period) sum = sum + Get(tile + row);
      Put(sum, sums + feature * period + i);
    }
  }
}

void CopyToOperandKernel(const float* values, size_t count, OperandView operand) {
  for (size_t i = 0; i < count; i += Lanes()) Put(Get(values + i), operand, i);
}

}  // namespace churnlab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::nn {

HWY_EXPORT(ActivateKernel);
HWY_EXPORT(BackpropagateKernel);
HWY_EXPORT(AddRepeatedKernel);
HWY_EXPORT(SumRepeatsKernel);
HWY_EXPORT(CopyToOperandKernel);

void Activate(const ActivateArgs& args) { HWY_DYNAMIC_DISPATCH(ActivateKernel)(args); }

void Backpropagate(const BackpropagateArgs& args) {
  HWY_DYNAMIC_DISPATCH(BackpropagateKernel)(args);
}

void AddRepeated(TileShape shape, const float* repeated, size_t period, float* tile) {
  HWY_DYNAMIC_DISPATCH(AddRepeatedKernel)(shape, repeated, period, tile);
}

void SumRepeats(TileShape shape, const float* tile, size_t period, float* sums) {
  HWY_DYNAMIC_DISPATCH(SumRepeatsKernel)(shape, tile, period, sums);
}

void CopyToOperand(const float* values, size_t count, OperandView operand) {
  HWY_DYNAMIC_DISPATCH(CopyToOperandKernel)(values, count, operand);
}

}  // namespace churnlab::nn
#endif

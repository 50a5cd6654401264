#include "math/nn/adamw.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/nn/adamw.cc"
#include <hwy/foreach_target.h>

#include "math/nn/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::nn::HWY_NAMESPACE {

// A dead unit's moments decay for ever, and subnormal arithmetic is slow.
HWY_INLINE Vec FlushTiny(Vec x) { return hn::IfThenElseZero(hn::Abs(x) > Splat(1e-30F), x); }

void AdamWKernel(const AdamWStep step, std::span<const Floats> shards, size_t begin, size_t end,
                 AdamWState& state, Parameters& parameters) {
  const auto correction = [&](double beta) {
    return static_cast<float>(1 / (1 - std::pow(beta, step.count)));
  };
  const Vec rate = Splat(step.rate * correction(step.beta1));
  const Vec square_scale = Splat(correction(step.beta2));
  const Vec decay = Splat(1 - step.rate * step.weight_decay);
  float* const means = state.mean.data();
  float* const squares = state.square.data();
  float* const weights = parameters.values.data();
  const OperandView operand = parameters.operand.view();
  for (size_t i = begin; i < end; i += Lanes()) {
    Vec gradient = Splat(0);
    for (const Floats& shard : shards) gradient = gradient + Get(shard.data() + i);
    const Vec mean = Splat(step.beta1) * Get(means + i) + Splat(1 - step.beta1) * gradient;
    const Vec square =
        Splat(step.beta2) * Get(squares + i) + Splat(1 - step.beta2) * gradient * gradient;
    const Vec spread = hn::Sqrt(square * square_scale) + Splat(step.epsilon);
    const Vec weight = decay * Get(weights + i) - rate * mean / spread;
    Put(FlushTiny(mean), means + i);
    Put(FlushTiny(square), squares + i);
    Put(weight, weights + i);
    Put(weight, operand, i);
  }
}

}  // namespace churnlab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::nn {

HWY_EXPORT(AdamWKernel);

void ApplyAdamW(const AdamWStep& step, std::span<const Floats> shards, size_t begin, size_t end,
                AdamWState& state, Parameters& parameters) {
  HWY_DYNAMIC_DISPATCH(AdamWKernel)(step, shards, begin, end, state, parameters);
}

}  // namespace churnlab::nn
#endif

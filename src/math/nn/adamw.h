#pragma once

#include <span>

#include "math/nn/buffer.h"

namespace churnlab::nn {

// The settings for one step of AdamW: Loshchilov and Hutter (2019).
struct AdamWStep {
  // The step's number, from 1.
  int count;
  float rate;
  float beta1;
  float beta2;
  float epsilon;
  float weight_decay;
};

// Running means of the gradient and of its square, as long as Parameters::values.
struct AdamWState {
  Floats mean;
  Floats square;
};

// Updates weights `begin` to `end`, both multiples of kVectorFloats. The gradient is the sum of
// `shards`, taken in order. Threads may update separate ranges at once.
void ApplyAdamW(const AdamWStep& step, std::span<const Floats> shards, size_t begin, size_t end,
                AdamWState& state, Parameters& parameters);

}  // namespace churnlab::nn

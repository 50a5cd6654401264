#pragma once

// The network's work between matrix products. Every matrix is row-major.

#include <cmath>

#include "math/diffusion/draws.h"
#include "math/diffusion/schedule.h"

namespace churnlab::diffusion::cuda {

CHURNLAB_HOST_DEVICE float Sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

CHURNLAB_HOST_DEVICE float Activate(Activation activation, float x) {
  if (activation == Activation::kIdentity) return x;
  if (activation == Activation::kRelu) return x < 0 ? 0 : x;
  return x * Sigmoid(x);
}

CHURNLAB_HOST_DEVICE float Slope(Activation activation, float x) {
  if (activation == Activation::kIdentity) return 1;
  if (activation == Activation::kRelu) return x > 0 ? 1 : 0;
  const float sigmoid = Sigmoid(x);
  return sigmoid * (1 + x * (1 - sigmoid));
}

// Over times x frequencies.
struct FillSinusoids {
  const NoiseLevel* levels;
  const float* frequencies;
  float* sinusoids;

  CHURNLAB_HOST_DEVICE void operator()(size_t slot, size_t index) const {
    const float angle = levels[slot].time * frequencies[index];
    sinusoids[slot * kSinusoids + index] = std::cos(angle);
    sinusoids[slot * kSinusoids + kSinusoids / 2 + index] = std::sin(angle);
  }
};

// The embeddings that are added to the trunk's first layer.
struct Conditions {
  // One for each row.
  const float* labels = nullptr;
  // One for each TimeSlot, or one for all rows.
  const float* times = nullptr;
  bool one_time = false;
};

// Over rows x outputs. `sums` holds the product, and is left holding the activation's argument.
struct FinishLayer {
  Layer layer;
  const float* biases;
  Conditions conditions;
  const float* inputs;
  float* sums;
  float* outputs;

  CHURNLAB_HOST_DEVICE void operator()(size_t row, size_t output) const {
    const size_t at = row * layer.outputs + output;
    float sum = sums[at] + biases[output];
    if (conditions.labels != nullptr) {
      const size_t slot = conditions.one_time ? 0 : TimeSlot(row);
      sum += conditions.times[slot * layer.outputs + output] + conditions.labels[at];
    }
    sums[at] = sum;
    outputs[at] = Activate(layer.activation, sum) + (layer.residual ? inputs[at] : 0);
  }
};

// Over rows x outputs. Replaces each sum by the gradient by that sum.
struct ReverseActivation {
  Layer layer;
  const float* by_output;
  float* sums;

  CHURNLAB_HOST_DEVICE void operator()(size_t row, size_t output) const {
    const size_t at = row * layer.outputs + output;
    sums[at] = by_output[at] * Slope(layer.activation, sums[at]);
  }
};

// Over time slots x width. Adds up the gradients of the rows that share a time.
struct SumBySlot {
  size_t rows;
  size_t width;
  const float* by_row;
  float* by_slot;

  CHURNLAB_HOST_DEVICE void operator()(size_t slot, size_t column) const {
    float sum = 0;
    for (size_t row = FirstPosition(slot); row < rows && TimeSlot(row) == slot; row += kTileTimes) {
      sum += by_row[row * width + column];
    }
    by_slot[slot * width + column] = sum;
  }
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <cmath>

#include "math/diffusion/cuda/model.h"
#include "math/diffusion/cuda/products.h"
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

// A layer, and its values for each row.
struct RunningLayer : PackedLayer {
  Matrix inputs;
  // The activation's argument, and after the backward pass the gradient by it.
  Matrix sums;
  Matrix outputs;

  // Replaces four sums by the gradient by them.
  CHURNLAB_HOST_DEVICE void ReverseActivation(size_t row, unsigned column, Quad by_output) const {
    const Quad argument = sums.QuadAt(row, column);
    for (unsigned lane = 0; lane < 4; ++lane)
      by_output.at[lane] *= Slope(layer.activation, argument.at[lane]);
    sums.QuadAt(row, column) = by_output;
  }
};

// The network as kernels run it. Each function works on the rows of the team `index`.
struct Denoiser {
  // By LayerPlace.
  const RunningLayer* layers;
  unsigned count;
  const float* frequencies;
  // The gradient on its way from one layer to the one before.
  Matrix flow;
  // The same as in `layers`, for the host to see too.
  Matrix inputs;
  Matrix label_one_hots;
  Matrix times;
  Matrix outputs;
  Matrix by_output;

  // Readies the inputs of kTimeIn. `levels` has one for each row.
  template <typename Team>
  CHURNLAB_HOST_DEVICE void FillSinusoids(Team& team, size_t index,
                                          const NoiseLevel* levels) const {
    const Matrix sinusoids = layers[kTimeIn].inputs;
    ForEachCell(team, index, kSinusoids / 2, [&](size_t row, unsigned column) {
      const float angle = levels[row].time * frequencies[column];
      sinusoids.At(row, column) = std::cos(angle);
      sinusoids.At(row, kSinusoids / 2 + column) = std::sin(angle);
    });
  }

  // Runs the layers from `begin` to before `end`. The trunk adds `embedded_times` to its rows.
  template <typename Team>
  CHURNLAB_HOST_DEVICE void Forward(Team& team, size_t index, unsigned begin, unsigned end,
                                    Matrix embedded_times) const {
    const size_t first = index * kTeamRows;
    for (unsigned place = begin; place < end; ++place) {
      const RunningLayer now = layers[place];
      const auto finish = [&](unsigned own_row, unsigned column, Quad sums) {
        const size_t row = first + own_row;
        if (place == kFirstOfTrunk) {
          AddTo(sums, embedded_times.QuadAt(row, column));
          AddTo(sums, layers[kLabel].outputs.QuadAt(row, column));
        }
        Quad activated = now.layer.residual ? now.inputs.QuadAt(row, column) : Quad{};
        for (unsigned lane = 0; lane < 4; ++lane)
          activated.at[lane] += Activate(now.layer.activation, sums.at[lane]);
        now.sums.QuadAt(row, column) = sums;
        now.outputs.QuadAt(row, column) = activated;
      };
      MultiplyRows(team, now.inputs.From(first), now.forward, OnesColumn(now.layer.inputs) + 1,
                   now.layer.outputs, finish);
    }
  }

  // Takes `by_output` back to the sums of every layer.
  template <typename Team>
  CHURNLAB_HOST_DEVICE void Backward(Team& team, size_t index) const {
    const size_t first = index * kTeamRows;
    // Only these have a layer before them.
    for (unsigned place = count - 1; place != kTimeIn;
         place = place == kFirstOfTrunk + 1 ? kTimeOut : place - 1) {
      const RunningLayer now = layers[place];
      const RunningLayer before = layers[place - 1];
      const auto finish = [&](unsigned own_row, unsigned column, Quad by_input) {
        const size_t row = first + own_row;
        if (now.layer.residual) AddTo(by_input, flow.QuadAt(row, column));
        before.ReverseActivation(row, column, by_input);
        flow.QuadAt(row, column) = by_input;
        if (place != kFirstOfTrunk + 1) return;
        const Quad by_sum = before.sums.QuadAt(row, column);
        layers[kTimeOut].ReverseActivation(row, column, by_sum);
        layers[kLabel].ReverseActivation(row, column, by_sum);
      };
      MultiplyRows(team, now.sums.From(first), now.backward, now.layer.outputs, now.layer.inputs,
                   finish);
    }
  }
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include "math/diffusion/cuda/device.h"
#include "math/diffusion/cuda/layer_kernels.h"

namespace churnlab::diffusion::cuda {

// Device memory that a backward pass needs.
struct BackwardMemory {
  // Laid out as the weights are.
  float* gradient;
  // A one for each row: a product with it sums the rows, in a fixed order and without atomics.
  const float* ones;
  // The gradient on its way from one layer to the one before. Holds rows x the widest layer.
  float* flow;
};

// One layer on a fixed number of rows. BLAS sees each row-major matrix as its transpose.
template <typename Device>
class Dense {
 public:
  Dense(Device& device, const Layer& layer, const float* weights, size_t rows)
      : device_(device),
        layer_(layer),
        weights_(weights),
        rows_(rows),
        sums_(device, rows * layer.outputs),
        outputs_(device, rows * layer.outputs) {}

  [[nodiscard]] size_t width() const { return layer_.outputs; }
  [[nodiscard]] const float* outputs() const { return outputs_.data(); }
  // Valid after Backward.
  [[nodiscard]] const float* by_sum() const { return sums_.data(); }

  void Forward(const float* inputs, const Conditions& conditions = {}) {
    device_.Multiply({.m = layer_.outputs,
                      .n = rows_,
                      .k = layer_.inputs,
                      .a = {weights_ + layer_.offset, layer_.inputs, /*transposed=*/true},
                      .b = {inputs, layer_.inputs},
                      .c = sums_.data()});
    device_.ForEach(rows_, layer_.outputs,
                    FinishLayer{layer_, weights_ + layer_.bias_offset(), conditions, inputs,
                                sums_.data(), outputs_.data()});
  }

  // Sets this layer's part of the gradient. Once for each Forward.
  void Backward(const float* inputs, const float* by_output, const BackwardMemory& memory) {
    device_.ForEach(rows_, layer_.outputs, ReverseActivation{layer_, by_output, sums_.data()});
    device_.Multiply({.m = layer_.inputs,
                      .n = layer_.outputs,
                      .k = rows_,
                      .a = {inputs, layer_.inputs},
                      .b = {by_sum(), layer_.outputs, /*transposed=*/true},
                      .c = memory.gradient + layer_.offset});
    device_.Multiply({.m = layer_.outputs,
                      .n = 1,
                      .k = rows_,
                      .a = {by_sum(), layer_.outputs},
                      .b = {memory.ones, rows_},
                      .c = memory.gradient + layer_.bias_offset()});
  }

  // As Backward, taking the gradient by output from the flow and leaving that by input there.
  void BackwardToInputs(const float* inputs, const BackwardMemory& memory) {
    Backward(inputs, memory.flow, memory);
    device_.Multiply({.m = layer_.inputs,
                      .n = rows_,
                      .k = layer_.outputs,
                      .a = {weights_ + layer_.offset, layer_.inputs},
                      .b = {by_sum(), layer_.outputs},
                      .c = memory.flow,
                      .accumulate = layer_.residual});
  }

 private:
  Device& device_;
  Layer layer_;
  const float* weights_;
  size_t rows_;
  Array<Device, float> sums_;
  Array<Device, float> outputs_;
};

}  // namespace churnlab::diffusion::cuda

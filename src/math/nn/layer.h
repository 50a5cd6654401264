#pragma once

#include <cstddef>

namespace churnlab::nn {

enum class Activation { kIdentity, kRelu, kSilu };

// A dense layer's place in the flat weight array: outputs x inputs row-major, then its biases.
struct Layer {
  size_t inputs = 0;
  size_t outputs = 0;
  size_t offset = 0;
  Activation activation = Activation::kIdentity;
  // Whether the layer's input is added to its activation.
  bool residual = false;

  [[nodiscard]] size_t bias_offset() const { return offset + inputs * outputs; }
  [[nodiscard]] size_t end() const { return bias_offset() + outputs; }
};

}  // namespace churnlab::nn

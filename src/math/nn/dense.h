#pragma once

#include <optional>
#include <span>

#include "math/nn/activation.h"
#include "math/nn/matmul.h"

namespace churnlab::nn {

// Where a tile's weight gradient goes: laid out as the Parameters are, and overwritten or added to.
struct GradientSink {
  float* values;
  bool accumulate;
};

// The products that take a gradient back through a layer's weights.
struct BackwardProducts {
  Matmul to_weights;
  Matmul onto_weights;
  Matmul to_input;
};

// One thread's dense layer over a tile of rows. It allocates nothing after it is made.
class Dense {
 public:
  // Layers that only go forward can take turns in one `scratch`, which then stays in the cache. It
  // holds outputs x rows. If it is empty, the layer trains.
  Dense(Layer layer, size_t rows, Parameters& parameters, std::span<float> scratch);

  // A forward pass is Multiply, then any additions to sums(), then Activate. `input` must stay as
  // it is until Backward. `values`, if given, receives the output as floats; a residual layer finds
  // its input there.
  void Multiply(OperandView input);
  [[nodiscard]] float* sums() { return scratch_.empty() ? own_sums_.data() : scratch_.data(); }
  [[nodiscard]] const float* bias() const { return &parameters_.values[layer_.bias_offset()]; }
  void Activate(const float* bias, float* values, OperandView output);
  void Forward(OperandView input, float* values, OperandView output);

  // Takes the gradient by output to the weights. The gradient by sum goes to `by_sum` and, if
  // `in_place`, over `by_output` too.
  void Backward(float* by_output, OperandView by_sum, GradientSink sink, bool in_place = false);
  // Then on to the input. A residual layer adds to `by_input`, which must hold `by_output`.
  void BackwardToInput(OperandView by_sum, float* by_input);

 private:
  [[nodiscard]] OperandView weights() { return parameters_.operand.view().At(layer_.offset); }

  Layer layer_;
  TileShape tile_;
  Parameters& parameters_;
  std::span<float> scratch_;
  Floats own_sums_;
  OperandView input_;
  Matmul forward_;
  std::optional<BackwardProducts> backward_;
};

}  // namespace churnlab::nn

#include "math/nn/dense.h"

namespace churnlab::nn {

Dense::Dense(Layer layer, size_t rows, Parameters& parameters, std::span<float> scratch)
    : layer_(layer),
      tile_{layer.outputs, rows},
      parameters_(parameters),
      scratch_(scratch),
      own_sums_(scratch.empty() ? tile_.size() : 0),
      forward_({layer.outputs, layer.inputs, rows}, weights().precision, false) {
  if (!scratch.empty()) return;
  const Precision precision = weights().precision;
  const MatmulShape by_weight{
      .m = layer.outputs, .k = rows, .n = layer.inputs, .b_transposed = true};
  const MatmulShape by_input{
      .m = layer.inputs, .k = layer.outputs, .n = rows, .a_transposed = true};
  backward_.emplace(BackwardProducts{Matmul(by_weight, precision, false),
                                     Matmul(by_weight, precision, true),
                                     Matmul(by_input, precision, layer.residual)});
}

void Dense::Multiply(OperandView input) {
  input_ = input;
  forward_.Run(weights(), input, sums());
}

void Dense::Activate(const float* bias, float* values, OperandView output) {
  nn::Activate({.shape = tile_,
                .activation = layer_.activation,
                .bias = bias,
                .sums = sums(),
                .keep_slopes = backward_.has_value(),
                .skip = layer_.residual ? values : nullptr,
                .values = values,
                .operand = output});
}

void Dense::Forward(OperandView input, float* values, OperandView output) {
  Multiply(input);
  Activate(bias(), values, output);
}

void Dense::Backward(float* by_output, OperandView by_sum, GradientSink sink, bool in_place) {
  const bool identity = layer_.activation == Activation::kIdentity;
  Backpropagate({.shape = tile_,
                 .by_output = by_output,
                 .slopes = identity ? nullptr : sums(),
                 .values = in_place && !identity ? by_output : nullptr,
                 .operand = by_sum,
                 .by_bias = sink.values + layer_.bias_offset(),
                 .accumulate = sink.accumulate});
  Matmul& product = sink.accumulate ? backward_->onto_weights : backward_->to_weights;
  product.Run(by_sum, input_, sink.values + layer_.offset);
}

void Dense::BackwardToInput(OperandView by_sum, float* by_input) {
  backward_->to_input.Run(weights(), by_sum, by_input);
}

}  // namespace churnlab::nn

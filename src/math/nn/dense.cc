#include "math/nn/dense.h"

namespace churnlab::nn {

Dense::Dense(DenseShape shape, size_t rows, Parameters& parameters, float* scratch)
    : shape_(shape),
      tile_{shape.outputs, rows},
      parameters_(parameters),
      scratch_(scratch),
      own_sums_(scratch == nullptr ? tile_.size() : 0),
      forward_({shape.outputs, shape.inputs, rows}, weights().precision, false) {
  if (scratch != nullptr) return;
  const Precision precision = weights().precision;
  const MatmulShape by_weight{
      .m = shape.outputs, .k = rows, .n = shape.inputs, .b_transposed = true};
  const MatmulShape by_input{
      .m = shape.inputs, .k = shape.outputs, .n = rows, .a_transposed = true};
  backward_.emplace(BackwardProducts{Matmul(by_weight, precision, false),
                                     Matmul(by_weight, precision, true),
                                     Matmul(by_input, precision, shape.residual)});
}

void Dense::Multiply(OperandView input) {
  input_ = input;
  forward_.Run(weights(), input, sums());
}

const float* Dense::bias() const { return parameters_.values.data() + bias_offset(); }

void Dense::Activate(const float* bias, float* values, OperandView output) {
  nn::Activate({.shape = tile_,
                .activation = shape_.activation,
                .bias = bias,
                .sums = sums(),
                .keep_slopes = backward_.has_value(),
                .skip = shape_.residual ? values : nullptr,
                .values = values,
                .operand = output});
}

void Dense::Forward(OperandView input, float* values, OperandView output) {
  Multiply(input);
  Activate(bias(), values, output);
}

void Dense::Backward(float* by_output, OperandView by_sum, GradientSink sink, bool in_place) {
  const bool identity = shape_.activation == Activation::kIdentity;
  Backpropagate({.shape = tile_,
                 .by_output = by_output,
                 .slopes = identity ? nullptr : sums(),
                 .values = in_place && !identity ? by_output : nullptr,
                 .operand = by_sum,
                 .by_bias = sink.values + bias_offset(),
                 .accumulate = sink.accumulate});
  Matmul& product = sink.accumulate ? backward_->onto_weights : backward_->to_weights;
  product.Run(by_sum, input_, sink.values + shape_.offset);
}

void Dense::BackwardToInput(OperandView by_sum, float* by_input) {
  backward_->to_input.Run(weights(), by_sum, by_input);
}

}  // namespace churnlab::nn

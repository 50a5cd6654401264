#include "math/diffusion/reference/denoiser.h"

#include <algorithm>
#include <cmath>

#include "math/diffusion/schedule.h"

namespace churnlab::diffusion::reference {
namespace {

double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

double Activate(Activation activation, double x) {
  if (activation == Activation::kIdentity) return x;
  return activation == Activation::kRelu ? std::max(x, 0.0) : x * Sigmoid(x);
}

double Slope(Activation activation, double x) {
  if (activation == Activation::kIdentity) return 1;
  if (activation == Activation::kRelu) return x > 0 ? 1 : 0;
  return Sigmoid(x) * (1 + x * (1 - Sigmoid(x)));
}

Vector Sinusoids(double time) {
  Vector features(kSinusoids);
  for (size_t i = 0; i < kSinusoids / 2; ++i) {
    features[i] = std::cos(time * SinusoidFrequency(i));
    features[kSinusoids / 2 + i] = std::sin(time * SinusoidFrequency(i));
  }
  return features;
}

}  // namespace

DenoiserPass::DenoiserPass(const Network& network, const Vector& weights, const Vector& row,
                           double time, size_t label)
    : network_(network), weights_(weights), trunk_(network.trunk.size()) {
  const Vector time_hidden = Forward(network.time_in, Sinusoids(time), time_in_);
  output_ = Forward(network.trunk[0], row, trunk_[0],
                    {Forward(network.time_out, time_hidden, time_out_),
                     Forward(network.label, OneHot(label, network.spec.labels), label_)});
  for (size_t i = 1; i < trunk_.size(); ++i)
    output_ = Forward(network.trunk[i], output_, trunk_[i]);
}

void DenoiserPass::Backward(Vector output_gradient, Vector& gradient) const {
  for (size_t i = trunk_.size() - 1; i > 0; --i) {
    output_gradient = Backward(network_.trunk[i], trunk_[i], output_gradient, gradient);
  }
  Backward(network_.trunk[0], trunk_[0], output_gradient, gradient);
  Vector by_label = output_gradient;
  Backward(network_.label, label_, by_label, gradient);
  Vector by_time_hidden = Backward(network_.time_out, time_out_, output_gradient, gradient);
  Backward(network_.time_in, time_in_, by_time_hidden, gradient);
}

Vector DenoiserPass::Forward(const Layer& layer, const Vector& input, Trace& trace,
                             const std::vector<Vector>& addends) const {
  trace = {input, Vector(layer.outputs)};
  Vector output(layer.outputs);
  for (size_t o = 0; o < layer.outputs; ++o) {
    double sum = weights_[layer.bias_offset() + o];
    for (size_t i = 0; i < layer.inputs; ++i) {
      sum += weights_[layer.offset + o * layer.inputs + i] * input[i];
    }
    for (const Vector& addend : addends) sum += addend[o];
    trace.sum[o] = sum;
    output[o] = Activate(layer.activation, sum) + (layer.residual ? input[o] : 0);
  }
  return output;
}

Vector DenoiserPass::Backward(const Layer& layer, const Trace& trace, Vector& by_output,
                              Vector& gradient) const {
  Vector by_input = layer.residual ? by_output : Vector(layer.inputs);
  for (size_t o = 0; o < layer.outputs; ++o) {
    by_output[o] *= Slope(layer.activation, trace.sum[o]);
    gradient[layer.bias_offset() + o] += by_output[o];
    for (size_t i = 0; i < layer.inputs; ++i) {
      gradient[layer.offset + o * layer.inputs + i] += by_output[o] * trace.input[i];
      by_input[i] += by_output[o] * weights_[layer.offset + o * layer.inputs + i];
    }
  }
  return by_input;
}

}  // namespace churnlab::diffusion::reference

#include "math/diffusion/cpu/folding.h"

#include <algorithm>
#include <cmath>

#include "math/diffusion/draws.h"

namespace churnlab::diffusion::cpu {
namespace {

Network Folded(Network network) {
  const Layer hidden = network.trunk[1];
  network.trunk.erase(network.trunk.begin() + 1);
  network.time_out.outputs = network.label.outputs = network.trunk[0].outputs = hidden.outputs;
  network.label.activation = Activation::kIdentity;
  network.trunk[0].activation = hidden.activation;
  network.label.offset = network.time_out.end();
  size_t offset = network.label.end();
  for (Layer& layer : network.trunk) {
    layer.offset = offset;
    offset = layer.end();
  }
  return network;
}

size_t ProductsInTile(const Network& network) {
  size_t products = network.time_out.inputs * network.time_out.outputs * kTileTimes +
                    network.label.inputs * network.label.outputs * kTileRows;
  for (const Layer& layer : network.trunk) products += layer.inputs * layer.outputs * kTileRows;
  return products;
}

}  // namespace

bool Folding::Pays(const Network& network) {
  return network.spec.recipe == Recipe::kTabDdpm && network.trunk.size() > 2 &&
         ProductsInTile(Folded(network)) < ProductsInTile(network);
}

Folding::Folding(const Network& network, int threads)
    : threads_(std::min(threads, 2)),
      plain_(network),
      hidden_(network.trunk[1]),
      folded_(Folded(network)),
      row_(MakePart(network.trunk[0], folded_.trunk[0])),
      time_(MakePart(network.time_out, folded_.time_out)),
      label_(MakePart(network.label, folded_.label)),
      label_values_(network.label.inputs * network.label.outputs),
      label_slopes_(label_values_.size()),
      label_gradient_(label_values_.size()) {}

Folding::Part Folding::MakePart(const Layer& plain, const Layer& folded) const {
  constexpr nn::Precision kExact = nn::Precision::kFloat32;
  const size_t wide = hidden_.outputs;
  const size_t narrow = hidden_.inputs;
  return {plain,
          folded,
          {{.m = wide, .k = narrow, .n = plain.inputs}, kExact, false},
          {{.m = narrow, .k = wide, .n = plain.inputs, .a_transposed = true}, kExact, false},
          {{.m = wide, .k = plain.inputs, .n = narrow, .b_transposed = true}, kExact, true}};
}

float* Folding::Embedding(const Part& part, float* weights) {
  return &part == &label_ ? label_values_.data() : weights + part.plain.offset;
}

void Folding::Fold(float* weights, float* folded_weights) {
  const size_t labels = plain_.label.inputs;
  for (size_t i = 0; i < label_values_.size(); ++i) {
    const size_t unit = i / labels;
    const float sum = weights[plain_.label.offset + i] + weights[plain_.label.bias_offset() + unit];
    const float sigmoid = 1 / (1 + std::exp(-sum));
    label_slopes_[i] = sigmoid * (1 + sum * (1 - sigmoid));
    label_values_[i] = sum * sigmoid + weights[row_.plain.bias_offset() + unit] +
                       weights[time_.plain.bias_offset() + unit];
  }
  const auto fold = [&](Part& part) {
    part.fold.Run({weights + hidden_.offset}, {Embedding(part, weights)},
                  folded_weights + part.folded.offset);
  };
#pragma omp parallel sections num_threads(threads_)
  {
#pragma omp section
    fold(time_);
#pragma omp section
    {
      fold(row_);
      fold(label_);
      // The hidden layer's biases, and all the layers after it, follow unchanged.
      std::copy_n(weights, plain_.time_in.end(), folded_weights);
      std::copy(weights + hidden_.bias_offset(), weights + plain_.parameters(),
                folded_weights + row_.folded.bias_offset());
    }
  }
}

void Folding::Unfold(float* weights, float* by_folded, float* by_weights) {
  std::copy_n(by_folded, plain_.time_in.end(), by_weights);
  std::fill(by_weights + plain_.time_in.end(), by_weights + hidden_.bias_offset(), 0.0F);
  std::copy(by_folded + row_.folded.bias_offset(), by_folded + folded_.parameters(),
            by_weights + hidden_.bias_offset());
#pragma omp parallel sections num_threads(threads_)
  {
#pragma omp section
    for (Part* part : {&row_, &time_, &label_}) {
      part->to_embedding.Run(
          {weights + hidden_.offset}, {by_folded + part->folded.offset},
          part == &label_ ? label_gradient_.data() : by_weights + part->plain.offset);
    }
#pragma omp section
    for (Part* part : {&row_, &time_, &label_}) {
      part->onto_hidden.Run({by_folded + part->folded.offset}, {Embedding(*part, weights)},
                            by_weights + hidden_.offset);
    }
  }
  for (size_t i = 0; i < label_gradient_.size(); ++i) {
    const size_t unit = i / plain_.label.inputs;
    const float by_sum = label_gradient_[i] * label_slopes_[i];
    by_weights[plain_.label.offset + i] = by_sum;
    by_weights[plain_.label.bias_offset() + unit] += by_sum;
    by_weights[row_.plain.bias_offset() + unit] += label_gradient_[i];
    by_weights[time_.plain.bias_offset() + unit] += label_gradient_[i];
  }
}

}  // namespace churnlab::diffusion::cpu

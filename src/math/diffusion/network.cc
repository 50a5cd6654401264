#include "math/diffusion/network.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "base/random/stream.h"

namespace churnlab::diffusion {

Network::Network(NetworkSpec network_spec) : spec(std::move(network_spec)) {
  size_t offset = 0;
  const auto add = [&](size_t inputs, size_t outputs, Activation activation) {
    const Layer layer{inputs, outputs, offset, activation};
    offset = layer.end();
    return layer;
  };
  constexpr size_t kPaperEmbeddingWidth = 128;
  const bool paper = spec.recipe == Recipe::kTabDdpm;
  const size_t row = std::accumulate(spec.levels.begin(), spec.levels.end(), spec.numbers);
  const size_t embedding = paper ? kPaperEmbeddingWidth : spec.layers.at(0);

  time_in = add(kSinusoids, kSinusoids, Activation::kSilu);
  time_out = add(kSinusoids, embedding, Activation::kIdentity);
  label = add(spec.labels, embedding, paper ? Activation::kSilu : Activation::kIdentity);
  trunk.push_back(add(row, embedding, paper ? Activation::kIdentity : Activation::kSilu));
  for (const int width : spec.layers) {
    Layer hidden = add(trunk.back().outputs, width, paper ? Activation::kRelu : Activation::kSilu);
    hidden.residual = !paper && hidden.inputs == hidden.outputs;
    trunk.push_back(hidden);
  }
  trunk.push_back(add(trunk.back().outputs, row, Activation::kIdentity));
}

std::vector<float> Network::InitialWeights(uint64_t seed) const {
  const RandomStream stream{seed, Purpose::kInitialWeights};
  std::vector<float> weights(parameters());
  const auto fill = [&](size_t begin, size_t end, double bound) {
    for (size_t i = begin; i < end; ++i) {
      weights[i] = static_cast<float>(bound * (2 * stream.Uniform(i) - 1));
    }
  };
  std::vector<Layer> linear = trunk;
  linear.insert(linear.end(), {time_in, time_out});
  for (const Layer& layer : linear) fill(layer.offset, layer.end(), 1 / std::sqrt(layer.inputs));
  fill(label.offset, label.bias_offset(), std::sqrt(3.0));
  return weights;
}

}  // namespace churnlab::diffusion

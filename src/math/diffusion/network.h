#pragma once

#include <cstdint>
#include <vector>

#include "math/nn/layer.h"

namespace churnlab::diffusion {

// kTabDdpm is Kotelnikov et al. (2023); kDiffusion is our default. docs/methods.md compares them.
enum class Recipe { kDiffusion, kTabDdpm };

using nn::Activation;
using nn::Layer;

// How many sines and cosines encode the diffusion time.
inline constexpr size_t kSinusoids = 128;

// What is generated, and by how large a network.
struct NetworkSpec {
  Recipe recipe = Recipe::kDiffusion;
  size_t numbers = 0;
  // The number of levels of each categorical column.
  std::vector<int> levels{};
  // The number of label values; 1 if there is no label.
  size_t labels = 1;
  // Widths of the hidden layers.
  std::vector<int> layers{};
  // So many leading categories are never masked, and so never learnt. Only for kDiffusion.
  size_t given = 0;
  // So many last categories are hints. Training seldom shows one, and sampling never draws one, so
  // they steer the rows that are given them and leave the others alone. Only for kDiffusion.
  size_t hints = 0;
};

// The denoiser. Its input and output hold the numbers, then each column's levels. With each layer
// followed by its activation:
//   h = trunk[0](row) + time_out(time_in(sinusoids)) + label(one-hot), summed before trunk[0]'s
//   activation; then the rest of the trunk in turn, the last layer being the head.
struct Network {
  explicit Network(NetworkSpec network_spec);

  [[nodiscard]] size_t row_width() const { return trunk.front().inputs; }
  [[nodiscard]] size_t parameters() const { return trunk.back().end(); }
  // PyTorch's defaults: uniform within 1/sqrt(inputs), and unit variance for the label embedding.
  [[nodiscard]] std::vector<float> InitialWeights(uint64_t seed) const;

  NetworkSpec spec;
  Layer time_in;
  Layer time_out;
  Layer label;
  std::vector<Layer> trunk;
};

}  // namespace churnlab::diffusion

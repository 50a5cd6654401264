#pragma once

#include <utility>
#include <vector>

#include "math/diffusion/cuda/device.h"
#include "math/diffusion/cuda/row_layout.h"

namespace churnlab::diffusion::cuda {

// A network on a device. Its arrays never move, since graphs hold their addresses. They are laid
// out as Network says, so weights pass between engines as they are.
template <typename Device>
struct Model {
  Model(Device& owner, Network shape)
      : device(owner),
        network(std::move(shape)),
        category_starts(owner, CategoryStarts(network.spec)),
        weights(owner, std::vector<float>(network.parameters())),
        gradient(owner, network.parameters()),
        mean(owner, std::vector<float>(network.parameters())),
        square(owner, std::vector<float>(network.parameters())) {}

  [[nodiscard]] RowLayout layout() const {
    return {network.spec.recipe == Recipe::kTabDdpm, DrawIndex(network.spec), network.row_width(),
            category_starts.data()};
  }

  Device& device;
  const Network network;
  Array<Device, size_t> category_starts;
  Array<Device, float> weights;
  Array<Device, float> gradient;
  // AdamW's moments.
  Array<Device, float> mean;
  Array<Device, float> square;
};

}  // namespace churnlab::diffusion::cuda

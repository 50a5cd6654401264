#pragma once

#include <utility>
#include <vector>

#include "math/diffusion/cuda/device.h"
#include "math/diffusion/cuda/row_layout.h"

namespace churnlab::diffusion::cuda {

// The places of the layers in a Model. The rest of the trunk follows.
enum LayerPlace : unsigned { kTimeIn, kTimeOut, kLabel, kFirstOfTrunk };

// A layer with two copies of its weights, each in the order that a product reads them.
struct PackedLayer {
  Layer layer;
  // (Inputs and a 1) x outputs: the row OnesColumn(inputs) holds the biases.
  Matrix forward;
  // Outputs x inputs.
  Matrix backward;
};

// A rectangle of a layer's `forward` matrix, for one team to update.
struct WeightBlock {
  static constexpr unsigned kSide = 32;

  unsigned layer;
  unsigned first_input;
  unsigned first_output;
};

// A network on a device. The weights and moments are laid out as Network says, so that weights pass
// between engines as they are.
template <typename Device>
struct Model {
  Model(Device& owner, Network shape)
      : device(owner),
        network(std::move(shape)),
        layers(Layers(network)),
        blocks(owner, Blocks(layers)),
        category_starts(owner, CategoryStarts(network.spec)),
        weights(owner, std::vector<float>(network.parameters())),
        mean(owner, std::vector<float>(network.parameters())),
        square(owner, std::vector<float>(network.parameters())),
        packed_(owner, std::vector<float>(PackedSize(layers))) {
    float* next = packed_.data();
    for (PackedLayer& each : layers) {
      each.forward.values = std::exchange(next, next + ForwardSize(each));
      each.backward.values = std::exchange(next, next + BackwardSize(each));
    }
  }

  [[nodiscard]] RowLayout layout() const {
    return {network.spec.recipe == Recipe::kTabDdpm, DrawIndex(network.spec),
            RowStride(network.row_width()), category_starts.data()};
  }

  Device& device;
  const Network network;
  std::vector<PackedLayer> layers;
  Array<Device, WeightBlock> blocks;
  Array<Device, size_t> category_starts;
  Array<Device, float> weights;
  // AdamW's moments.
  Array<Device, float> mean;
  Array<Device, float> square;

 private:
  static std::vector<PackedLayer> Layers(const Network& network) {
    std::vector<Layer> all = {network.time_in, network.time_out, network.label};
    all.insert(all.end(), network.trunk.begin(), network.trunk.end());
    std::vector<PackedLayer> packed;
    for (const Layer& layer : all) {
      packed.push_back(
          {layer, {nullptr, RoundUp(layer.outputs, 4)}, {nullptr, RoundUp(layer.inputs, 4)}});
    }
    return packed;
  }

  static std::vector<WeightBlock> Blocks(const std::vector<PackedLayer>& all) {
    std::vector<WeightBlock> found;
    for (unsigned place = 0; place < all.size(); ++place) {
      const Layer& layer = all[place].layer;
      for (unsigned input = 0; input <= OnesColumn(layer.inputs); input += WeightBlock::kSide) {
        for (unsigned output = 0; output < layer.outputs; output += WeightBlock::kSide)
          found.push_back({place, input, output});
      }
    }
    return found;
  }

  static size_t ForwardSize(const PackedLayer& each) {
    return size_t{OnesColumn(each.layer.inputs) + 1} * each.forward.stride;
  }
  static size_t BackwardSize(const PackedLayer& each) {
    return each.layer.outputs * each.backward.stride;
  }
  static size_t PackedSize(const std::vector<PackedLayer>& all) {
    size_t size = 0;
    for (const PackedLayer& each : all) size += ForwardSize(each) + BackwardSize(each);
    return size;
  }

  Array<Device, float> packed_;
};

}  // namespace churnlab::diffusion::cuda

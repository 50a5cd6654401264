#pragma once

// Kernels that give a team to each WeightBlock.

#include <cmath>

#include "math/diffusion/cuda/denoiser.h"
#include "math/diffusion/engine.h"

namespace churnlab::diffusion::cuda {

// An element of a layer's `forward` matrix.
struct WeightPlace {
  unsigned input;
  unsigned output;

  [[nodiscard]] CHURNLAB_HOST_DEVICE bool IsIn(const Layer& layer) const {
    return output < layer.outputs && (input < layer.inputs || input == OnesColumn(layer.inputs));
  }
  // In the flat array that Network describes.
  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t Index(const Layer& layer) const {
    return layer.offset + (input < layer.inputs ? output * layer.inputs + input
                                                : layer.inputs * layer.outputs + output);
  }
  CHURNLAB_HOST_DEVICE void Pack(const PackedLayer& packed, float weight) const {
    packed.forward.At(input, output) = weight;
    if (input < packed.layer.inputs) packed.backward.At(output, input) = weight;
  }
};

struct PackWeights {
  const WeightBlock* blocks;
  const PackedLayer* layers;
  const float* weights;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    constexpr unsigned kSide = WeightBlock::kSide;
    const WeightBlock block = blocks[index];
    const PackedLayer packed = layers[block.layer];
    team.ForEach(kSide * kSide, [&](unsigned i) {
      const WeightPlace place{block.first_input + i % kSide, block.first_output + i / kSide};
      if (place.IsIn(packed.layer)) place.Pack(packed, weights[place.Index(packed.layer)]);
    });
  }
};

// After a backward pass over `rows`, calls use(layer, place, gradient) with the gradients of four
// places at a time, from `place` on along the inputs.
template <typename Use>
struct UseGradient {
  const WeightBlock* blocks;
  const RunningLayer* layers;
  unsigned rows;
  Use use;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    constexpr unsigned kAcross = WeightBlock::kSide / 4;
    const WeightBlock block = blocks[index];
    const RunningLayer now = layers[block.layer];
    const auto corner = [&](unsigned patch) {
      return WeightPlace{block.first_input + patch % kAcross * 4,
                         block.first_output + patch / kAcross * kTeamRows};
    };
    PatchSums<Team> sums(team, kAcross * WeightBlock::kSide / kTeamRows);
    sums.Add(rows, [&](unsigned patch) {
      // A patch beyond the layer's edge reads the first columns instead, and is then passed over.
      const WeightPlace at = corner(patch).IsIn(now.layer) ? corner(patch) : WeightPlace{0, 0};
      return PatchFactors{now.sums.From(0, at.output), now.inputs.From(0, at.input)};
    });
    sums.Finish([&](unsigned patch, unsigned row, Quad gradient) {
      use(now, WeightPlace{corner(patch).input, corner(patch).output + row}, gradient);
    });
  }
};

// Calls work(lane, place) for those of four places along the inputs that hold a weight.
template <typename Work>
CHURNLAB_HOST_DEVICE void ForEachWeight(const Layer& layer, WeightPlace first, const Work& work) {
  for (unsigned lane = 0; lane < 4; ++lane) {
    const WeightPlace place{first.input + lane, first.output};
    if (place.IsIn(layer)) work(lane, place);
  }
}

struct StoreGradient {
  float* stored;

  CHURNLAB_HOST_DEVICE void operator()(const PackedLayer& packed, WeightPlace first,
                                       Quad gradient) const {
    ForEachWeight(packed.layer, first, [&](unsigned lane, WeightPlace place) {
      stored[place.Index(packed.layer)] = gradient.at[lane];
    });
  }
};

struct ApplyAdamW {
  Update update;
  // The bias corrections.
  float mean_scale;
  float square_scale;
  // Running means of the gradient and of its square.
  float* means;
  float* squares;
  float* weights;

  CHURNLAB_HOST_DEVICE void operator()(const PackedLayer& packed, WeightPlace first,
                                       Quad gradient) const {
    // All is read before any is written, so that the waits for memory overlap.
    Quad mean{}, square{}, weight{};
    ForEachWeight(packed.layer, first, [&](unsigned lane, WeightPlace place) {
      const size_t i = place.Index(packed.layer);
      const float slope = gradient.at[lane];
      mean.at[lane] = update.beta1 * means[i] + (1 - update.beta1) * slope;
      square.at[lane] = update.beta2 * squares[i] + (1 - update.beta2) * slope * slope;
      weight.at[lane] = weights[i];
    });
    ForEachWeight(packed.layer, first, [&](unsigned lane, WeightPlace place) {
      const size_t i = place.Index(packed.layer);
      const float spread = std::sqrt(square.at[lane] * square_scale) + update.epsilon;
      weight.at[lane] -= update.rate * (mean.at[lane] * mean_scale / spread +
                                        update.weight_decay * weight.at[lane]);
      means[i] = mean.at[lane];
      squares[i] = square.at[lane];
      weights[i] = weight.at[lane];
      place.Pack(packed, weight.at[lane]);
    });
  }
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "math/diffusion/cuda/denoiser.h"

namespace churnlab::diffusion::cuda {

// Gives every matrix the zeros and the 1 that OnesColumn describes.
struct ClearActivations {
  Denoiser denoiser;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    const auto clear = [&](Matrix matrix, size_t width) {
      ForEachCell(team, index, matrix.stride, [&](size_t row, unsigned column) {
        matrix.At(row, column) = column == OnesColumn(width) ? 1 : 0;
      });
    };
    for (unsigned place = 0; place < denoiser.count; ++place) {
      const RunningLayer each = denoiser.layers[place];
      clear(each.inputs, each.layer.inputs);
      clear(each.sums, each.layer.outputs);
      clear(each.outputs, each.layer.outputs);
    }
  }
};

// Owns the memory of a Denoiser for at least so many rows.
template <typename Device>
class Activations {
 public:
  Activations(const Model<Device>& model, size_t least_rows)
      : rows_(RoundUp(least_rows, kTeamRows)),
        frequencies_(model.device, Frequencies()),
        layers_(model.device, model.layers.size()),
        values_(model.device, rows_ * FloatsInRow(model.layers)) {
    float* next = values_.data();
    const auto take = [&](size_t width) {
      return Matrix{std::exchange(next, next + rows_ * RowStride(width)), RowStride(width)};
    };
    std::vector<RunningLayer> layers;
    for (const PackedLayer& each : model.layers) {
      const Matrix inputs =
          HasOwnInputs(layers.size()) ? take(each.layer.inputs) : layers.back().outputs;
      layers.push_back({each, inputs, take(each.layer.outputs), take(each.layer.outputs)});
    }
    layers_.Write(layers);
    denoiser_ = {.layers = layers_.data(),
                 .count = static_cast<unsigned>(layers.size()),
                 .frequencies = frequencies_.data(),
                 .flow = take(Widest(model.layers)),
                 .inputs = layers[kFirstOfTrunk].inputs,
                 .label_one_hots = layers[kLabel].inputs,
                 .times = layers[kTimeOut].outputs,
                 .outputs = layers.back().outputs,
                 .by_output = layers.back().sums};
    model.device.Run(rows_ / kTeamRows, ClearActivations{denoiser_});
  }

  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] const Denoiser& denoiser() const { return denoiser_; }

 private:
  static bool HasOwnInputs(size_t place) {
    return place == kTimeIn || place == kLabel || place == kFirstOfTrunk;
  }

  static size_t Widest(const std::vector<PackedLayer>& layers) {
    size_t widest = 0;
    for (const PackedLayer& each : layers) widest = std::max(widest, each.layer.inputs);
    return widest;
  }

  static size_t FloatsInRow(const std::vector<PackedLayer>& layers) {
    size_t floats = RowStride(Widest(layers));
    for (size_t place = 0; place < layers.size(); ++place) {
      const Layer& layer = layers[place].layer;
      floats += 2 * RowStride(layer.outputs) + (HasOwnInputs(place) ? RowStride(layer.inputs) : 0);
    }
    return floats;
  }

  static std::vector<float> Frequencies() {
    std::vector<float> frequencies(kSinusoids / 2);
    for (size_t i = 0; i < frequencies.size(); ++i) frequencies[i] = SinusoidFrequency(i);
    return frequencies;
  }

  size_t rows_;
  Array<Device, float> frequencies_;
  Array<Device, RunningLayer> layers_;
  Array<Device, float> values_;
  Denoiser denoiser_{};
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <vector>

#include "math/diffusion/cuda/dense.h"

namespace churnlab::diffusion::cuda {

// The trunk and the label embedding, on a fixed number of rows.
template <typename Device>
class Denoiser {
 public:
  Denoiser(Device& device, const Network& network, const float* weights, size_t rows)
      : device_(device),
        rows_(rows),
        inputs_(device, rows * network.row_width()),
        label_one_hots_(device, rows * network.spec.labels),
        label_(device, network.label, weights, rows) {
    for (const Layer& layer : network.trunk) trunk_.emplace_back(device, layer, weights, rows);
  }

  // For the caller to fill.
  [[nodiscard]] float* inputs() const { return inputs_.data(); }
  [[nodiscard]] float* label_one_hots() const { return label_one_hots_.data(); }

  [[nodiscard]] const float* outputs() const { return trunk_.back().outputs(); }

  void EmbedLabels() { label_.Forward(label_one_hots()); }

  // `times` holds an embedding for each TimeSlot, or one for all rows.
  void Forward(const float* times, bool one_time) {
    trunk_[0].Forward(inputs(), {label_.outputs(), times, one_time});
    for (size_t i = 1; i < trunk_.size(); ++i) trunk_[i].Forward(trunk_[i - 1].outputs());
  }

  // Reads the gradient by output from `memory.flow`, and leaves there that by each time embedding.
  void Backward(const BackwardMemory& memory) {
    for (size_t i = trunk_.size() - 1; i > 0; --i) {
      trunk_[i].BackwardToInputs(trunk_[i - 1].outputs(), memory);
    }
    Dense<Device>& first = trunk_[0];
    first.Backward(inputs(), memory.flow, memory);
    label_.Backward(label_one_hots(), first.by_sum(), memory);
    device_.ForEach(TimeSlots(rows_), first.width(),
                    SumBySlot{rows_, first.width(), first.by_sum(), memory.flow});
  }

 private:
  Device& device_;
  size_t rows_;
  Array<Device, float> inputs_;
  Array<Device, float> label_one_hots_;
  Dense<Device> label_;
  std::vector<Dense<Device>> trunk_;
};

}  // namespace churnlab::diffusion::cuda

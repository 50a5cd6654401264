#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "math/diffusion/cuda/adamw.h"
#include "math/diffusion/cuda/denoiser.h"
#include "math/diffusion/cuda/model.h"
#include "math/diffusion/cuda/time_embedder.h"
#include "math/diffusion/cuda/training_kernels.h"

namespace churnlab::diffusion::cuda {

// Runs training batches of one size, and owns their device memory and recorded Graphs.
template <typename Device>
class BatchRunner {
 public:
  BatchRunner(Model<Device>& model, size_t size)
      : device_(model.device),
        model_(model),
        layout_(model.layout()),
        size_(size),
        rows_(device_, model.network.spec),
        times_(device_, model.network, model.weights.data(), TimeSlots(size)),
        denoiser_(device_, model.network, model.weights.data(), size),
        step_(device_, 1),
        update_(device_, 1),
        targets_(device_, size * layout_.numbers()),
        clean_codes_(device_, size * layout_.categories()),
        noisy_codes_(device_, size * layout_.categories()),
        cell_losses_(device_, size * layout_.columns()),
        row_losses_(device_, size),
        ones_(device_, std::vector<float>(size, 1)),
        flow_(device_, size * WidestLayer(model.network)),
        levels_(TimeSlots(size)) {}

  [[nodiscard]] size_t size() const { return size_; }

  double Loss(const TrainingRows& rows, const Batch& batch) {
    Stage(rows, batch);
    loss_graph_.Run(device_, [this] {
      Forward();
      device_.ForEach(size_, 1,
                      SumEachRow{layout_.columns(), cell_losses_.data(), row_losses_.data()});
    });
    const std::vector<double> losses = row_losses_.Read();
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  std::vector<float> Gradient(const TrainingRows& rows, const Batch& batch) {
    Stage(rows, batch);
    Forward();
    Backward();
    return model_.gradient.Read();
  }

  // Returns before the step is done, so that the host prepares the next one meanwhile.
  void Train(const TrainingRows& rows, const Batch& batch, const Update& update) {
    Stage(rows, batch);
    device_.ForEach(1, 1, Store<AdamWStep>{update_.data(), AdamWStep(update)});
    training_graph_.Run(device_, [this] {
      Forward();
      Backward();
      device_.ForEach(1, model_.weights.size(),
                      ApplyAdamW{update_.data(), model_.gradient.data(), model_.mean.data(),
                                 model_.square.data(), model_.weights.data()});
    });
  }

 private:
  static size_t WidestLayer(const Network& network) {
    size_t widest = network.time_in.outputs;
    for (const Layer& layer : network.trunk) widest = std::max(widest, layer.outputs);
    return widest;
  }

  // Puts what is particular to a batch in device memory.
  void Stage(const TrainingRows& rows, const Batch& batch) {
    const TrainingStep step{batch, rows_.View(rows, batch)};
    for (size_t slot = 0; slot < levels_.size(); ++slot) {
      levels_[slot] =
          TrainingLevel(model_.network.spec.recipe, BatchTime(batch, FirstPosition(slot)));
    }
    times_.SetLevels(levels_);
    device_.ForEach(1, 1, Store<TrainingStep>{step_.data(), step});
  }

  // Leaves the gradient by output in the flow.
  void Forward() {
    const NoisedBatch noised{layout_,         step_.data(),        times_.levels(),
                             targets_.data(), clean_codes_.data(), noisy_codes_.data()};
    device_.ForEach(size_, layout_.columns() + 1,
                    AddNoise{noised, static_cast<int>(model_.network.spec.labels),
                             denoiser_.inputs(), denoiser_.label_one_hots()});
    times_.Forward();
    denoiser_.EmbedLabels();
    denoiser_.Forward(times_.embedding(0), /*one_time=*/false);
    device_.ForEach(size_, layout_.columns(),
                    TakeLoss{noised, denoiser_.outputs(), flow_.data(), cell_losses_.data()});
  }

  void Backward() {
    const BackwardMemory memory{model_.gradient.data(), ones_.data(), flow_.data()};
    denoiser_.Backward(memory);
    times_.Backward(memory);
  }

  Device& device_;
  Model<Device>& model_;
  RowLayout layout_;
  size_t size_;
  ResidentRows<Device> rows_;
  TimeEmbedder<Device> times_;
  Denoiser<Device> denoiser_;
  Array<Device, TrainingStep> step_;
  Array<Device, AdamWStep> update_;
  Array<Device, float> targets_;
  Array<Device, int32_t> clean_codes_;
  Array<Device, int32_t> noisy_codes_;
  Array<Device, float> cell_losses_;
  Array<Device, double> row_losses_;
  Array<Device, float> ones_;
  Array<Device, float> flow_;
  std::vector<NoiseLevel> levels_;
  Graph loss_graph_;
  Graph training_graph_;
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "math/diffusion/cuda/activations.h"
#include "math/diffusion/cuda/training_kernels.h"
#include "math/diffusion/cuda/weight_kernels.h"

namespace churnlab::diffusion::cuda {

// Runs training batches of one size, and owns their device memory.
template <typename Device>
class BatchRunner {
 public:
  BatchRunner(Model<Device>& model, size_t size)
      : device_(model.device),
        model_(model),
        layout_(model.layout()),
        size_(size),
        rows_(device_, model.network.spec),
        activations_(model, size),
        paper_levels_(device_, PaperLevels()),
        levels_(device_, activations_.rows()),
        targets_(device_, activations_.rows() * layout_.numbers()),
        clean_codes_(device_, activations_.rows() * layout_.categories()),
        noisy_codes_(device_, activations_.rows() * layout_.categories()),
        cell_losses_(device_, activations_.rows() * layout_.columns()),
        row_losses_(device_, activations_.rows()) {}

  [[nodiscard]] size_t size() const { return size_; }

  double Loss(const TrainingRows& rows, const Batch& batch) {
    Pass(rows, batch, row_losses_.data());
    const std::vector<double> losses = row_losses_.Read();
    return std::accumulate(losses.begin(), losses.begin() + size_, 0.0);
  }

  std::vector<float> Gradient(const TrainingRows& rows, const Batch& batch) {
    const Array<Device, float> gradient(device_, model_.weights.size());
    Learn(rows, batch, StoreGradient{gradient.data()});
    return gradient.Read();
  }

  // Returns before the step is done, so that the host prepares the next one meanwhile.
  void Train(const TrainingRows& rows, const Batch& batch, const Update& update) {
    const auto correction = [&](double beta) {
      return static_cast<float>(1 / (1 - std::pow(beta, update.count)));
    };
    Learn(rows, batch,
          ApplyAdamW{update, correction(update.beta1), correction(update.beta2), model_.mean.data(),
                     model_.square.data(), model_.weights.data()});
  }

 private:
  static std::vector<NoiseLevel> PaperLevels() {
    std::vector<NoiseLevel> levels;
    for (int time = 0; time < kPaperTimeSteps; ++time)
      levels.push_back(TrainingLevel(Recipe::kTabDdpm, (time + 0.5) / kPaperTimeSteps));
    return levels;
  }

  void Pass(const TrainingRows& rows, const Batch& batch, double* row_losses) {
    const NoisedBatch noised{layout_,
                             batch,
                             rows_.View(rows, batch),
                             levels_.data(),
                             targets_.data(),
                             clean_codes_.data(),
                             noisy_codes_.data()};
    device_.Run(
        activations_.rows() / kTeamRows,
        PassBatch{activations_.denoiser(), noised, paper_levels_.data(),
                  static_cast<int>(model_.network.spec.labels), cell_losses_.data(), row_losses});
  }

  template <typename Use>
  void Learn(const TrainingRows& rows, const Batch& batch, const Use& use) {
    Pass(rows, batch, /*row_losses=*/nullptr);
    device_.Run(model_.blocks.size(),
                UseGradient<Use>{model_.blocks.data(), activations_.denoiser().layers,
                                 static_cast<unsigned>(size_), use});
  }

  Device& device_;
  Model<Device>& model_;
  RowLayout layout_;
  size_t size_;
  ResidentRows<Device> rows_;
  Activations<Device> activations_;
  Array<Device, NoiseLevel> paper_levels_;
  Array<Device, NoiseLevel> levels_;
  Array<Device, float> targets_;
  Array<Device, int32_t> clean_codes_;
  Array<Device, int32_t> noisy_codes_;
  Array<Device, float> cell_losses_;
  Array<Device, double> row_losses_;
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "math/diffusion/cuda/denoiser.h"
#include "math/diffusion/cuda/model.h"
#include "math/diffusion/cuda/sampling_kernels.h"
#include "math/diffusion/cuda/time_embedder.h"

namespace churnlab::diffusion::cuda {

// Samples rows on the device. cuBLAS chooses its order of additions by a product's shape, so rows
// are sampled in whole blocks that start at multiples of kRows: a row then has the same place in
// the same products, whatever the request.
template <typename Device>
class Sampler {
 public:
  explicit Sampler(Model<Device>& model)
      : device_(model.device),
        model_(model),
        layout_(model.layout()),
        denoiser_(device_, model.network, model.weights.data(), kRows),
        step_(device_, 1),
        time_(device_, model.network.time_out.outputs),
        labels_(device_, kRows),
        numbers_(device_, kRows * layout_.numbers()),
        past_outputs_(device_, kRows * layout_.numbers()),
        codes_(device_, kRows * layout_.categories()) {}

  Samples Sample(const SampleRequest& request) {
    const size_t count = request.labels.size();
    Samples samples{std::vector<float>(count * layout_.numbers()),
                    std::vector<int32_t>(count * layout_.categories())};
    const std::vector<NoiseLevel> levels =
        SamplingLevels(model_.network.spec.recipe, request.steps, request.crowding);
    EmbedTimes(levels);
    for (size_t done = 0; done < count;) {
      const size_t place = (request.first_row + done) % kRows;
      const size_t taken = std::min(kRows - place, count - done);
      std::vector<int32_t> labels(kRows);
      std::copy_n(&request.labels[done], taken, &labels[place]);
      labels_.Write(labels);
      const size_t categories = layout_.categories();
      std::vector<int32_t> codes(kRows * categories, kMasked);
      if (!request.given.empty())
        std::copy_n(&request.given[done * categories], taken * categories,
                    &codes[place * categories]);
      if (categories > 0) codes_.Write(codes);
      if (!SampleBlock(request, levels, request.first_row + done - place)) break;
      const auto read = [&](const auto& block, auto& all, size_t width) {
        block.Read(place * width, std::span(all).subspan(done * width, taken * width));
      };
      read(numbers_, samples.numbers, layout_.numbers());
      read(codes_, samples.codes, layout_.categories());
      done += taken;
    }
    return samples;
  }

 private:
  static constexpr size_t kRows = Device::kSampleRows;

  void EmbedTimes(const std::vector<NoiseLevel>& levels) {
    if (!times_ || times_->size() != levels.size()) {
      times_.emplace(device_, model_.network, model_.weights.data(), levels.size());
    }
    times_->SetLevels(levels);
    times_->Forward();
  }

  // False if the request was abandoned.
  bool SampleBlock(const SampleRequest& request, const std::vector<NoiseLevel>& levels,
                   uint64_t first_row) {
    const SampledRows rows{layout_, numbers_.data(), past_outputs_.data(), codes_.data(),
                           denoiser_.inputs()};
    const RandomStream start = SamplingNoise(request, 0);
    device_.ForEach(
        kRows, layout_.columns() + 1,
        StartSampling{rows, start, first_row, static_cast<int>(model_.network.spec.labels),
                      labels_.data(), denoiser_.label_one_hots()});
    denoiser_.EmbedLabels();
    for (size_t i = 0; i < levels.size(); ++i) {
      if (request.stop && request.stop()) return false;
      const SamplingStep step{first_row, start, SamplingNoise(request, i + 1), levels[i]};
      device_.ForEach(1, time_.size(),
                      StageStep{step, times_->embedding(i), step_.data(), time_.data()});
      graph_.Run(device_, [&] {
        denoiser_.Forward(time_.data(), /*one_time=*/true);
        device_.ForEach(kRows, layout_.columns(),
                        StepBack{rows, step_.data(), denoiser_.outputs()});
      });
    }
    return true;
  }

  Device& device_;
  Model<Device>& model_;
  RowLayout layout_;
  std::optional<TimeEmbedder<Device>> times_;
  Denoiser<Device> denoiser_;
  Array<Device, SamplingStep> step_;
  Array<Device, float> time_;
  Array<Device, int32_t> labels_;
  Array<Device, float> numbers_;
  Array<Device, float> past_outputs_;
  Array<Device, int32_t> codes_;
  Graph graph_;
};

}  // namespace churnlab::diffusion::cuda

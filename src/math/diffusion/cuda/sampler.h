#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "math/diffusion/cuda/activations.h"
#include "math/diffusion/cuda/sampling_kernels.h"

namespace churnlab::diffusion::cuda {

// Samples rows on the device, and owns their memory.
template <typename Device>
class Sampler {
 public:
  // The room that a request needs, in rows. The times of its steps are embedded as rows too.
  static size_t RoomFor(const SampleRequest& request) {
    return std::max<size_t>(std::min(request.labels.size(), Device::kSampleRows), request.steps);
  }

  Sampler(Model<Device>& model, size_t least_room)
      : device_(model.device),
        model_(model),
        layout_(model.layout()),
        activations_(model, least_room),
        levels_(device_, room()),
        labels_(device_, room()),
        numbers_(device_, room() * layout_.numbers()),
        past_outputs_(device_, room() * layout_.numbers()),
        codes_(device_, room() * layout_.categories()) {}

  [[nodiscard]] size_t room() const { return activations_.rows(); }

  Samples Sample(const SampleRequest& request) {
    const size_t count = request.labels.size();
    Samples samples{std::vector<float>(count * layout_.numbers()),
                    std::vector<int32_t>(count * layout_.categories())};
    const std::vector<NoiseLevel> levels =
        SamplingLevels(model_.network.spec.recipe, request.steps, request.crowding);
    WriteTeams(levels_, std::span(levels), levels.size(), 1, {});
    device_.Run(DivideUp(levels.size(), kTeamRows),
                EmbedTimes{activations_.denoiser(), levels_.data()});
    for (size_t done = 0; done < count; done += room()) {
      const size_t taken = std::min(room(), count - done);
      const size_t categories = layout_.categories();
      WriteTeams(labels_, request.labels.subspan(done, taken), taken, 1, 0);
      WriteTeams(codes_,
                 request.given.empty()
                     ? request.given
                     : request.given.subspan(done * categories, taken * categories),
                 taken, categories, kMasked);
      if (!SampleBlock(request, levels, request.first_row + done, taken)) break;
      const auto read = [&](const auto& block, auto& all, size_t width) {
        block.Read(std::span(all).subspan(done * width, taken * width));
      };
      read(numbers_, samples.numbers, layout_.numbers());
      read(codes_, samples.codes, categories);
    }
    return samples;
  }

 private:
  // Writes `values`, and then `filler` to the end of the teams that hold so many rows.
  template <typename T>
  static void WriteTeams(Array<Device, T>& array, std::span<const T> values, size_t rows,
                         size_t width, T filler) {
    std::vector<T> filled(values.begin(), values.end());
    filled.resize(RoundUp(rows, kTeamRows) * width, filler);
    array.Write(filled);
  }

  // False if the request was abandoned.
  bool SampleBlock(const SampleRequest& request, const std::vector<NoiseLevel>& levels,
                   uint64_t first_row, size_t count) {
    const Denoiser& denoiser = activations_.denoiser();
    const SampledRows rows{layout_, numbers_.data(), past_outputs_.data(), codes_.data(),
                           denoiser.inputs.values};
    const RandomStream start = SamplingNoise(request, 0);
    const size_t teams = DivideUp(count, kTeamRows);
    device_.Run(teams, StartSampling{denoiser, rows, start, first_row,
                                     static_cast<int>(model_.network.spec.labels), labels_.data()});
    for (size_t i = 0; i < levels.size(); ++i) {
      if (request.stop && request.stop()) return false;
      const SamplingStep step{i, first_row, start, SamplingNoise(request, i + 1), levels[i]};
      device_.Run(teams, StepBack{denoiser, rows, step});
    }
    return true;
  }

  Device& device_;
  Model<Device>& model_;
  RowLayout layout_;
  Activations<Device> activations_;
  Array<Device, NoiseLevel> levels_;
  Array<Device, int32_t> labels_;
  Array<Device, float> numbers_;
  Array<Device, float> past_outputs_;
  Array<Device, int32_t> codes_;
};

}  // namespace churnlab::diffusion::cuda

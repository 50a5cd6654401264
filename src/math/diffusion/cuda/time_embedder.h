#pragma once

#include <span>
#include <vector>

#include "math/diffusion/cuda/dense.h"

namespace churnlab::diffusion::cuda {

// A fixed number of noise levels, and the time MLP on them.
template <typename Device>
class TimeEmbedder {
 public:
  TimeEmbedder(Device& device, const Network& network, const float* weights, size_t count)
      : device_(device),
        levels_(device, count),
        frequencies_(device, Frequencies()),
        sinusoids_(device, count * kSinusoids),
        hidden_(device, network.time_in, weights, count),
        last_(device, network.time_out, weights, count) {}

  [[nodiscard]] size_t size() const { return levels_.size(); }
  [[nodiscard]] const NoiseLevel* levels() const { return levels_.data(); }
  [[nodiscard]] const float* embedding(size_t index) const {
    return last_.outputs() + index * last_.width();
  }

  void SetLevels(std::span<const NoiseLevel> levels) { levels_.Write(levels); }

  void Forward() {
    device_.ForEach(size(), frequencies_.size(),
                    FillSinusoids{levels(), frequencies_.data(), sinusoids_.data()});
    hidden_.Forward(sinusoids_.data());
    last_.Forward(hidden_.outputs());
  }

  // The flow holds the gradient by embedding.
  void Backward(const BackwardMemory& memory) {
    last_.BackwardToInputs(hidden_.outputs(), memory);
    hidden_.Backward(sinusoids_.data(), memory.flow, memory);
  }

 private:
  static std::vector<float> Frequencies() {
    std::vector<float> frequencies(kSinusoids / 2);
    for (size_t i = 0; i < frequencies.size(); ++i) frequencies[i] = SinusoidFrequency(i);
    return frequencies;
  }

  Device& device_;
  Array<Device, NoiseLevel> levels_;
  Array<Device, float> frequencies_;
  Array<Device, float> sinusoids_;
  Dense<Device> hidden_;
  Dense<Device> last_;
};

}  // namespace churnlab::diffusion::cuda

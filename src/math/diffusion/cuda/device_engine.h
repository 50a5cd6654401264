#pragma once

#include <optional>
#include <span>
#include <vector>

#include "math/diffusion/cuda/batch_runner.h"
#include "math/diffusion/cuda/model.h"
#include "math/diffusion/cuda/sampler.h"
#include "math/diffusion/engine.h"

namespace churnlab::diffusion::cuda {

// The CUDA engine, on any Device that device.h describes.
template <typename Device>
class DeviceEngine final : public Engine {
 public:
  explicit DeviceEngine(const Network& network) : model_(device_, network) {}

  void SetWeights(std::span<const float> weights) override {
    model_.weights.Write(weights);
    const Array<Device, PackedLayer> layers(device_, model_.layers);
    device_.Run(model_.blocks.size(),
                PackWeights{model_.blocks.data(), layers.data(), model_.weights.data()});
  }

  [[nodiscard]] std::vector<float> Weights() const override { return model_.weights.Read(); }

  double Loss(const TrainingRows& rows, const Batch& batch) override {
    return SizedFor(batch, watcher_).Loss(rows, batch);
  }

  std::vector<float> Gradient(const TrainingRows& rows, const Batch& batch) override {
    return SizedFor(batch, trainer_).Gradient(rows, batch);
  }

  void Train(const TrainingRows& rows, const Batch& batch, const Update& update) override {
    SizedFor(batch, trainer_).Train(rows, batch, update);
  }

  Samples Sample(const SampleRequest& request) override {
    const size_t room = Sampler<Device>::RoomFor(request);
    if (!sampler_ || sampler_->room() < room) sampler_.emplace(model_, room);
    return sampler_->Sample(request);
  }

 private:
  BatchRunner<Device>& SizedFor(const Batch& batch, std::optional<BatchRunner<Device>>& runner) {
    if (!runner || runner->size() != batch.size) runner.emplace(model_, batch.size);
    return *runner;
  }

  Device device_;
  Model<Device> model_;
  // Training alternates with taking the loss on other rows, in batches of another size. With a
  // runner each, neither evicts the other's rows.
  std::optional<BatchRunner<Device>> trainer_;
  std::optional<BatchRunner<Device>> watcher_;
  std::optional<Sampler<Device>> sampler_;
};

}  // namespace churnlab::diffusion::cuda

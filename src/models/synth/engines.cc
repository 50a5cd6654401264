#include "models/synth/engines.h"

#include "base/fail.h"
#include "base/text.h"
#include "math/diffusion/cpu/cpu_engine.h"
#include "math/diffusion/cuda/cuda_engine.h"

namespace churnlab {

Device ChooseDevice(const std::string& name, Device usual) {
  RequireChoice("device", name, {"auto", "cpu", "cuda"});
  if (name != "cuda") return name == "auto" ? usual : Device::kCpu;
  if (const std::string obstacle = diffusion::CudaObstacle(); !obstacle.empty())
    Fail("[[device=cuda]] needs an NVIDIA GPU and CUDA, but {}. Use [[device=cpu]].", obstacle);
  return Device::kCuda;
}

std::unique_ptr<diffusion::Engine> MakeEngine(EngineKind kind, const diffusion::Network& network,
                                              std::span<const float> weights) {
  std::unique_ptr<diffusion::Engine> engine = kind.device == Device::kCuda
                                                  ? diffusion::MakeCudaEngine(network)
                                                  : diffusion::MakeCpuEngine(network, kind.threads);
  engine->SetWeights(weights);
  return engine;
}

std::shared_ptr<diffusion::Engine> EnginePool::Lend(EngineKind kind,
                                                    const diffusion::Network& network,
                                                    std::span<const float> weights) {
  std::unique_lock lock(mutex_);
  auto spare = idle_.extract(kind);
  lock.unlock();
  std::unique_ptr<diffusion::Engine> engine =
      spare ? std::move(spare.mapped()) : MakeEngine(kind, network, weights);
  return {engine.release(), [this, kind](diffusion::Engine* returned) {
            const std::scoped_lock held(mutex_);
            idle_.emplace(kind, returned);
          }};
}

}  // namespace churnlab

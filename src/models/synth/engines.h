#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "math/diffusion/engine.h"

namespace churnlab {

enum class Device { kCpu, kCuda };

// For --device. Refuses cuda where it cannot run. auto gives `usual`, and never seeks out a GPU:
// the CUDA engine has not been run on one.
Device ChooseDevice(const std::string& name, Device usual = Device::kCpu);

struct EngineKind {
  Device device;
  int threads;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
  auto operator<=>(const EngineKind&) const = default;
};

std::unique_ptr<diffusion::Engine> MakeEngine(EngineKind kind, const diffusion::Network& network,
                                              std::span<const float> weights);

// Keeps the engines of one trained network between uses, since each takes time to set up.
class EnginePool {
 public:
  // The engine comes back when it is released. `network` and `weights` are the same in every call.
  std::shared_ptr<diffusion::Engine> Lend(EngineKind kind, const diffusion::Network& network,
                                          std::span<const float> weights);

 private:
  std::mutex mutex_;
  std::multimap<EngineKind, std::unique_ptr<diffusion::Engine>> idle_;
};

}  // namespace churnlab

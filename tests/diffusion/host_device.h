#pragma once

#include <cstddef>
#include <memory>

#include "math/diffusion/engine.h"

namespace churnlab::diffusion {

// The CUDA engine with plain loops in place of the GPU.
std::unique_ptr<Engine> MakeHostDeviceEngine(const Network& network);

// What this thread's host devices have been asked to do so far.
struct HostDeviceCounts {
  size_t allocations = 0;
  size_t uploaded_bytes = 0;
  size_t launches = 0;
};

HostDeviceCounts& CountsOfHostDevices();

}  // namespace churnlab::diffusion

#pragma once

#include <memory>
#include <string>

#include "math/diffusion/engine.h"

namespace churnlab::diffusion {

// Why the CUDA engine cannot run here, as a short phrase; empty if it can.
std::string CudaObstacle();

// The engine on the first visible GPU, in 32-bit floats. Throws std::runtime_error if there is an
// obstacle, and so do the engine's functions if the GPU fails or runs out of memory.
std::unique_ptr<Engine> MakeCudaEngine(const Network& network);

}  // namespace churnlab::diffusion

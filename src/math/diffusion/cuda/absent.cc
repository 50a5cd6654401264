// Stands in for cuda_engine.cu in a build without nvcc.

#include <stdexcept>

#include "math/diffusion/cuda/cuda_engine.h"

namespace churnlab::diffusion {

std::string CudaObstacle() { return "this build has no CUDA"; }

std::unique_ptr<Engine> MakeCudaEngine(const Network& /*network*/) {
  throw std::runtime_error("Cannot use the GPU: " + CudaObstacle());
}

}  // namespace churnlab::diffusion

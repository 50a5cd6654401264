#include "math/diffusion/cuda/cuda_engine.h"

#include <cuda_runtime.h>

#include <stdexcept>

#include "math/diffusion/cuda/device_engine.h"
#include "math/diffusion/cuda/gpu.cuh"

namespace churnlab::diffusion {
namespace {

std::string FindObstacle() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver was found";
  }
  int devices = 0;
  cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver is too old for CUDA " + std::to_string(CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice) return "no NVIDIA GPU was found";
  // Loading a kernel shows whether the GPU is free to use, and can run the code that we hold.
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) {
    status = cudaFuncGetAttributes(&attributes, cuda::RunKernel<cuda::PackWeights>);
  }
  if (status != cudaSuccess) return std::string("CUDA reports: ") + cudaGetErrorString(status);
  return "";
}

}  // namespace

std::string CudaObstacle() {
  static const std::string kObstacle = FindObstacle();
  return kObstacle;
}

std::unique_ptr<Engine> MakeCudaEngine(const Network& network) {
  if (!CudaObstacle().empty()) throw std::runtime_error("Cannot use the GPU: " + CudaObstacle());
  return std::make_unique<cuda::DeviceEngine<cuda::Gpu>>(network);
}

}  // namespace churnlab::diffusion

#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "math/diffusion/cuda/device.h"

namespace churnlab::diffusion::cuda {

// The Team of device.h.
struct ThreadBlock {
  template <typename Work>
  __device__ __forceinline__ void ForEach(unsigned count, const Work& work) const {
    for (unsigned i = threadIdx.x; i < count; i += kTeamThreads) work(i);
    __syncthreads();
  }

  __device__ __forceinline__ Scratch& scratch() const {
    extern __shared__ Scratch shared[];
    return shared[0];
  }
};

template <typename Kernel>
__global__ void __launch_bounds__(kTeamThreads, 1)
    RunKernel(const __grid_constant__ Kernel kernel) {
  ThreadBlock team;
  kernel(team, blockIdx.x);
}

// The Device of device.h on one CUDA stream. Needs an empty CudaObstacle().
class Gpu {
 public:
  static constexpr size_t kSampleRows = 8192;

  Gpu() {
    // A blocking stream would wait for other users of the GPU in this process.
    cudaStream_t stream = nullptr;
    Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream, cudaStreamDestroy);
  }

  std::shared_ptr<void> Allocate(size_t bytes) {
    if (bytes == 0) return nullptr;
    void* memory = nullptr;
    Check(cudaMalloc(&memory, bytes), "allocate memory");
    return {memory, [stream = stream_](void* owned) {
              cudaStreamSynchronize(stream.get());
              cudaFree(owned);
            }};
  }

  void Upload(void* to, const void* from, size_t bytes) {
    Copy(to, from, bytes, cudaMemcpyHostToDevice);
  }

  void Download(void* to, const void* from, size_t bytes) {
    Copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  template <typename Kernel>
  void Run(size_t teams, Kernel kernel) {
    static const cudaError_t kAllowed = cudaFuncSetAttribute(
        RunKernel<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Scratch));
    Check(kAllowed, "give a kernel its shared memory");
    if (teams == 0) return;
    // Unlike <<<>>> with cudaGetLastError, this cannot report an older call's failure.
    void* arguments[] = {&kernel};
    Check(cudaLaunchKernel(RunKernel<Kernel>, static_cast<unsigned>(teams), kTeamThreads, arguments,
                           sizeof(Scratch), stream_.get()),
          "launch a kernel");
  }

 private:
  static void Check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    throw std::runtime_error(std::string("The GPU could not ") + action + ": " +
                             cudaGetErrorString(status));
  }

  void Copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    Check(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copy memory");
    Check(cudaStreamSynchronize(stream_.get()), "finish its work");
  }

  std::shared_ptr<CUstream_st> stream_;
};

}  // namespace churnlab::diffusion::cuda

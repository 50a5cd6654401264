#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

#include "math/diffusion/cuda/cublas.cuh"
#include "math/diffusion/cuda/device.h"

namespace churnlab::diffusion::cuda {

template <typename Kernel>
__global__ void RunKernel(size_t count, size_t columns, Kernel kernel) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) kernel(index / columns, index % columns);
}

// The Device of device.h on one CUDA stream. Needs an empty CudaObstacle().
class Gpu {
 public:
  // The generator asks for blocks of this size, and a request always costs a whole block.
  static constexpr size_t kSampleRows = 1024;

  explicit Gpu(bool exact) : cublas_(LoadedCublas().value()) {
    int major = 0;
    Check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), "start");
    compute_ = exact || major < 8 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_32F_FAST_TF32;

    // The default stream cannot be captured, and a blocking one would be tied to it.
    cudaStream_t stream = nullptr;
    Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream, cudaStreamDestroy);

    // With a workspace of its own, cuBLAS allocates none inside a graph. NVIDIA advises this size
    // for Hopper, and less for older GPUs.
    constexpr size_t kWorkspaceBytes = size_t{32} << 20;
    workspace_ = Allocate(kWorkspaceBytes);
    cublasHandle_t handle = nullptr;
    Check(Alone([&] { return cublas_.create(&handle); }), "start cuBLAS");
    handle_ = Own(handle, cublas_.destroy);
    // In this order, since setting the stream resets the workspace.
    Check(cublas_.set_stream(handle, stream), "start cuBLAS");
    Check(cublas_.set_workspace(handle, workspace_.get(), kWorkspaceBytes), "start cuBLAS");
  }

  std::shared_ptr<void> Allocate(size_t bytes) {
    if (bytes == 0) return nullptr;
    void* memory = nullptr;
    Check(Alone([&] { return cudaMalloc(&memory, bytes); }), "allocate memory");
    return Own(memory, cudaFree);
  }

  void Upload(void* to, const void* from, size_t bytes) {
    Copy(to, from, bytes, cudaMemcpyHostToDevice);
  }

  void Download(void* to, const void* from, size_t bytes) {
    Copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  template <typename Kernel>
  void ForEach(size_t rows, size_t columns, Kernel kernel) {
    constexpr unsigned kThreads = 256;
    size_t count = rows * columns;
    if (count == 0) return;
    const auto blocks = static_cast<unsigned>((count + kThreads - 1) / kThreads);
    // Unlike <<<>>> with cudaGetLastError, this cannot report an older call's failure.
    void* arguments[] = {&count, &columns, &kernel};
    Check(cudaLaunchKernel(RunKernel<Kernel>, blocks, kThreads, arguments, 0, stream_.get()),
          "launch a kernel");
  }

  void Multiply(const Product& product) {
    const auto operation = [](const Operand& x) {
      return x.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    };
    const auto narrow = [](size_t size) { return static_cast<int>(size); };
    // A graph keeps the values of these two, not their addresses. With beta 0, c is not read.
    const float alpha = 1;
    const float beta = product.accumulate ? 1 : 0;
    Check(cublas_.gemm(handle_.get(), operation(product.a), operation(product.b), narrow(product.m),
                       narrow(product.n), narrow(product.k), &alpha, product.a.values, CUDA_R_32F,
                       narrow(product.a.stride), product.b.values, CUDA_R_32F,
                       narrow(product.b.stride), &beta, product.c, CUDA_R_32F, narrow(product.m),
                       compute_, CUBLAS_GEMM_DEFAULT),
          "multiply matrices");
  }

  std::function<void()> Record(const std::function<void()>& work) {
    cudaGraph_t graph = Alone([&] { return Capture(work); });
    cudaGraphExec_t executable = nullptr;
    const cudaError_t status = cudaGraphInstantiateWithFlags(&executable, graph, 0);
    cudaGraphDestroy(graph);
    Check(status, "build a graph");
    return [this, owned = Own(executable, cudaGraphExecDestroy)] {
      Check(cudaGraphLaunch(owned.get(), stream_.get()), "launch a graph");
    };
  }

 private:
  [[noreturn]] static void Fail(const char* action, const char* reason) {
    throw std::runtime_error(std::string("The GPU could not ") + action + ": " + reason);
  }

  static void Check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) Fail(action, cudaGetErrorString(status));
  }

  void Check(cublasStatus_t status, const char* action) const {
    if (status != CUBLAS_STATUS_SUCCESS) Fail(action, cublas_.describe(status));
  }

  // Taking and releasing resources can synchronise the whole GPU, which would break a capture by
  // another thread's engine. So these take turns with captures.
  template <typename Action>
  static auto Alone(const Action& action) -> decltype(action()) {
    const std::scoped_lock lock(turn_);
    return action();
  }

  // Releases `resource` only when the stream has finished with it.
  template <typename T, typename Release>
  std::shared_ptr<T> Own(T* resource, Release release) {
    return {resource, [stream = stream_, release](T* owned) {
              cudaStreamSynchronize(stream.get());
              Alone([&] { return release(owned); });
            }};
  }

  void Copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    Check(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copy memory");
    Check(cudaStreamSynchronize(stream_.get()), "finish its work");
  }

  cudaGraph_t Capture(const std::function<void()>& work) {
    Check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal), "start a graph");
    cudaGraph_t graph = nullptr;
    try {
      work();
    } catch (...) {
      if (cudaStreamEndCapture(stream_.get(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    Check(cudaStreamEndCapture(stream_.get(), &graph), "record a graph");
    return graph;
  }

  static inline std::mutex turn_;

  Cublas cublas_;
  cublasComputeType_t compute_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<void> workspace_;
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace churnlab::diffusion::cuda

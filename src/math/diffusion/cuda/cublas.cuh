#pragma once

#include <cublas_v2.h>
#include <dlfcn.h>

#include <optional>
#include <string>

namespace churnlab::diffusion::cuda {

// The cuBLAS functions that we call. Linking them would stop the program starting without CUDA.
struct Cublas {
  // The header overloads cublasGemmEx, so decltype cannot name it.
  using GemmEx = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                    int, const void*, const void*, cudaDataType, int, const void*,
                                    cudaDataType, int, const void*, void*, cudaDataType, int,
                                    cublasComputeType_t, cublasGemmAlgo_t);
  static_assert(sizeof(static_cast<GemmEx>(&cublasGemmEx)) > 0, "must match the header's");

  decltype(&cublasCreate_v2) create;
  decltype(&cublasDestroy_v2) destroy;
  decltype(&cublasSetStream_v2) set_stream;
  decltype(&cublasSetWorkspace_v2) set_workspace;
  decltype(&cublasGetStatusString) describe;
  GemmEx gemm;
};

inline std::string CublasFileName() { return "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR); }

// Looks on the loader's path, then in the toolkit that built us. The library stays loaded.
inline std::optional<Cublas> LoadCublas() {
  void* library = dlopen(CublasFileName().c_str(), RTLD_NOW);
  if (library == nullptr) {
    library = dlopen((CHURNLAB_CUDA_LIBRARY_DIR "/" + CublasFileName()).c_str(), RTLD_NOW);
  }
  if (library == nullptr) return std::nullopt;
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
  };
  Cublas cublas{};
  if (find(cublas.create, "cublasCreate_v2") && find(cublas.destroy, "cublasDestroy_v2") &&
      find(cublas.set_stream, "cublasSetStream_v2") &&
      find(cublas.set_workspace, "cublasSetWorkspace_v2") &&
      find(cublas.describe, "cublasGetStatusString") && find(cublas.gemm, "cublasGemmEx")) {
    return cublas;
  }
  return std::nullopt;
}

inline const std::optional<Cublas>& LoadedCublas() {
  static const std::optional<Cublas> kCublas = LoadCublas();
  return kCublas;
}

}  // namespace churnlab::diffusion::cuda

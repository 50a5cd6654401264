#include "diffusion/host_device.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "math/diffusion/cuda/device_engine.h"

namespace churnlab::diffusion {
namespace {

using cuda::Operand;
using cuda::Product;

// Rounds to TF32's 10 bits of fraction.
float ToTf32(float x) {
  constexpr uint32_t kDropped = 0x1FFF;
  if (std::isnan(x)) return x;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(x) + kDropped / 2) & ~kDropped);
}

// The Device of cuda/device.h, which refuses what CUDA would refuse.
class HostDevice {
 public:
  // Small, so that a request of a hundred rows crosses blocks.
  static constexpr size_t kSampleRows = 48;

  explicit HostDevice(bool exact) : exact_(exact) {}

  std::shared_ptr<void> Allocate(size_t bytes) {
    RefuseWhileRecording();
    ++CountsOfHostDevices().allocations;
    // All ones is a NaN, which shows up any read of what was never written.
    const auto memory = std::make_shared<std::vector<unsigned char>>(bytes, 0xFF);
    return {memory, memory->data()};
  }

  void Upload(void* to, const void* from, size_t bytes) {
    RefuseWhileRecording();
    CountsOfHostDevices().uploaded_bytes += bytes;
    std::memcpy(to, from, bytes);
  }

  void Download(void* to, const void* from, size_t bytes) {
    RefuseWhileRecording();
    std::memcpy(to, from, bytes);
  }

  // Goes forwards and backwards by turns, so that a kernel cannot count on an order.
  template <typename Kernel>
  void ForEach(size_t rows, size_t columns, Kernel kernel) {
    static_assert(std::is_trivially_copyable_v<Kernel>, "CUDA copies a kernel's bytes");
    Launch([this, count = rows * columns, columns, kernel] {
      backwards_ = !backwards_;
      for (size_t i = 0; i < count; ++i) {
        const size_t index = backwards_ ? count - 1 - i : i;
        kernel(index / columns, index % columns);
      }
    });
  }

  void Multiply(const Product& product) {
    if (product.a.stride < (product.a.transposed ? product.k : product.m) ||
        product.b.stride < (product.b.transposed ? product.n : product.k)) {
      throw std::logic_error("cuBLAS refuses a stride shorter than a column");
    }
    if (product.c == product.a.values || product.c == product.b.values) {
      throw std::logic_error("cuBLAS cannot multiply in place");
    }
    Launch([this, product] { Gemm(product); });
  }

  std::function<void()> Record(const std::function<void()>& work) {
    RefuseWhileRecording();
    ++CountsOfHostDevices().recordings;
    recording_ = true;
    work();
    recording_ = false;
    return [launches = std::exchange(recorded_, {})] {
      ++CountsOfHostDevices().replays;
      for (const auto& launch : launches) launch();
    };
  }

 private:
  void RefuseWhileRecording() const {
    if (recording_) throw std::logic_error("A graph holds only kernels and products");
  }

  void Launch(std::function<void()> launch) {
    if (recording_) {
      recorded_.push_back(std::move(launch));
    } else {
      launch();
    }
  }

  // Column-major, after any transposing and rounding.
  [[nodiscard]] std::vector<float> Pack(const Operand& x, size_t rows, size_t columns) const {
    std::vector<float> packed(rows * columns);
    for (size_t j = 0; j < columns; ++j) {
      for (size_t i = 0; i < rows; ++i) {
        const float value = x.values[x.transposed ? j + i * x.stride : i + j * x.stride];
        packed[i + j * rows] = exact_ ? value : ToTf32(value);
      }
    }
    return packed;
  }

  void Gemm(const Product& product) const {
    const std::vector<float> a = Pack(product.a, product.m, product.k);
    const std::vector<float> b = Pack(product.b, product.k, product.n);
    if (!product.accumulate) std::fill_n(product.c, product.m * product.n, 0.0F);
    for (size_t j = 0; j < product.n; ++j) {
      for (size_t term = 0; term < product.k; ++term) {
        // Like cuBLAS, adds in an order that may depend on the shape and on the place in it.
        const size_t k = (term + j + product.n) % product.k;
        const float factor = b[k + j * product.k];
        for (size_t i = 0; i < product.m; ++i) {
          product.c[i + j * product.m] += a[i + k * product.m] * factor;
        }
      }
    }
  }

  bool exact_;
  bool backwards_ = false;
  bool recording_ = false;
  std::vector<std::function<void()>> recorded_;
};

}  // namespace

std::unique_ptr<Engine> MakeHostDeviceEngine(const Network& network, bool exact) {
  return std::make_unique<cuda::DeviceEngine<HostDevice>>(network, exact);
}

HostDeviceCounts& CountsOfHostDevices() {
  thread_local HostDeviceCounts counts;
  return counts;
}

}  // namespace churnlab::diffusion

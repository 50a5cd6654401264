#include "diffusion/host_device.h"

#include <cstring>
#include <type_traits>
#include <vector>

#include "math/diffusion/cuda/device_engine.h"

namespace churnlab::diffusion {
namespace {

// All ones is a NaN, which shows up any read of what was never written.
constexpr unsigned char kUnwritten = 0xFF;

// The Team of cuda/device.h.
class HostTeam {
 public:
  // Goes forwards and backwards by turns, so that a kernel cannot count on an order.
  template <typename Work>
  void ForEach(unsigned count, const Work& work) {
    const bool backwards = (backwards_ = !backwards_);
    for (unsigned i = 0; i < count; ++i) work(backwards ? count - 1 - i : i);
  }

  cuda::Scratch& scratch() { return *scratch_; }

 private:
  std::unique_ptr<cuda::Scratch> scratch_ = std::make_unique<cuda::Scratch>();
  bool backwards_ = false;
};

// The Device of cuda/device.h.
class HostDevice {
 public:
  // Small, so that a request of a hundred rows crosses blocks.
  static constexpr size_t kSampleRows = 48;

  std::shared_ptr<void> Allocate(size_t bytes) {
    ++CountsOfHostDevices().allocations;
    const auto memory = std::make_shared<std::vector<unsigned char>>(bytes, kUnwritten);
    return {memory, memory->data()};
  }

  void Upload(void* to, const void* from, size_t bytes) {
    CountsOfHostDevices().uploaded_bytes += bytes;
    std::memcpy(to, from, bytes);
  }

  void Download(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }

  template <typename Kernel>
  void Run(size_t teams, Kernel kernel) {
    static_assert(std::is_trivially_copyable_v<Kernel>, "CUDA copies a kernel's bytes");
    const bool backwards = ++CountsOfHostDevices().launches % 2 == 0;
    for (size_t i = 0; i < teams; ++i) {
      std::memset(&team_.scratch(), kUnwritten, sizeof(cuda::Scratch));
      kernel(team_, backwards ? teams - 1 - i : i);
    }
  }

 private:
  HostTeam team_;
};

}  // namespace

std::unique_ptr<Engine> MakeHostDeviceEngine(const Network& network) {
  return std::make_unique<cuda::DeviceEngine<HostDevice>>(network);
}

HostDeviceCounts& CountsOfHostDevices() {
  thread_local HostDeviceCounts counts;
  return counts;
}

}  // namespace churnlab::diffusion

#pragma once

// The engine is a template over a Device, so that tests can run all of it on the CPU. A Device does
// its work in the order given, but may return before that work is done. It has:
//
//   kSampleRows                  the most rows to sample at once
//   Allocate(bytes)              a std::shared_ptr<void> to memory that holds anything, and is
//                                released only after the work given so far
//   Upload(to, from, bytes)      both have finished with the host's memory when they return
//   Download(to, from, bytes)
//   Run(teams, kernel)           kernel(team, index) for each index, in any order or at once
//
// A Team is a block of threads. Each runs the whole kernel, so a kernel writes only in ForEach:
//
//   ForEach(count, work)         shares work(0) to work(count - 1) among the threads, and waits
//   scratch()                    the team's Scratch, which holds anything at first
//
// A Device must outlive its memory.

#include <array>
#include <cassert>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/random/philox.h"

namespace churnlab::diffusion::cuda {

inline constexpr unsigned kTeamThreads = 384;
// A team takes so many rows through the whole network. Every team reads all the weights, so more
// rows would mean less reading, but would leave most of a large GPU idle at the default batch.
inline constexpr unsigned kTeamRows = 8;

// Floats that are read or written by one instruction.
struct alignas(16) Quad {
  std::array<float, 4> at;
};

CHURNLAB_HOST_DEVICE void AddTo(Quad& sums, Quad more) {
  for (unsigned lane = 0; lane < 4; ++lane) sums.at[lane] += more.at[lane];
}

// Fast memory. It fits the 64 KB that the oldest GPUs allow a block.
struct Scratch {
  static constexpr unsigned kStagedTerms = 384;

  // Terms x rows.
  alignas(Quad) std::array<float, kStagedTerms * kTeamRows> staged;
  std::array<Quad, kTeamThreads * kTeamRows> partial_sums;
};

CHURNLAB_HOST_DEVICE unsigned DivideUp(size_t count, unsigned by) { return (count + by - 1) / by; }
CHURNLAB_HOST_DEVICE unsigned RoundUp(size_t count, unsigned to) {
  return DivideUp(count, to) * to;
}
// Unlike std::min, takes a constant by value, as device code must.
CHURNLAB_HOST_DEVICE unsigned Least(unsigned a, unsigned b) { return a < b ? a : b; }

// Row-major, in device memory. Every row starts a Quad.
struct Matrix {
  float* values = nullptr;
  unsigned stride = 0;

  [[nodiscard]] CHURNLAB_HOST_DEVICE float& At(size_t row, size_t column) const {
    return values[row * stride + column];
  }
  [[nodiscard]] CHURNLAB_HOST_DEVICE Quad& QuadAt(size_t row, size_t column) const {
    return reinterpret_cast<Quad&>(At(row, column));
  }
  // The part that starts at an element.
  [[nodiscard]] CHURNLAB_HOST_DEVICE Matrix From(size_t row, size_t column = 0) const {
    return {&At(row, column), stride};
  }
};

// Calls work(row, column) for so many columns of the rows of the team `index`.
template <typename Team, typename Work>
CHURNLAB_HOST_DEVICE void ForEachCell(Team& team, size_t index, size_t columns, const Work& work) {
  team.ForEach(kTeamRows * columns, [&](unsigned cell) {
    work(index * kTeamRows + cell % kTeamRows, cell / kTeamRows);
  });
}

// An array in a device's memory. Moving it keeps data() valid.
template <typename Device, typename T>
class Array {
 public:
  Array(Device& device, size_t size)
      : device_(&device), size_(size), memory_(device.Allocate(size * sizeof(T))) {}
  Array(Device& device, const std::vector<T>& values) : Array(device, values.size()) {
    Write(values);
  }
  Array(Array&&) noexcept = default;
  Array& operator=(Array&&) noexcept = default;

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] size_t size() const { return size_; }

  // These two take the first so many values.
  void Write(std::span<const T> values) {
    assert(values.size() <= size_);
    if (!values.empty()) device_->Upload(data(), values.data(), values.size_bytes());
  }

  void Read(std::span<T> values) const {
    assert(values.size() <= size_);
    if (!values.empty()) device_->Download(values.data(), data(), values.size_bytes());
  }

  [[nodiscard]] std::vector<T> Read() const {
    std::vector<T> values(size_);
    Read(values);
    return values;
  }

 private:
  Device* device_;
  size_t size_;
  std::shared_ptr<void> memory_;
};

}  // namespace churnlab::diffusion::cuda

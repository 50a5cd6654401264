#pragma once

// The engine is a template over a Device, so that tests can run all of it on the CPU. A Device does
// its work in the order given, but may return before that work is done. It has:
//
//   kSampleRows                       how many rows to sample at once
//   Allocate(bytes)                   a std::shared_ptr<void> to memory that holds anything
//   Upload(to, from, bytes)           both have finished with the host's memory when they return
//   Download(to, from, bytes)
//   ForEach(rows, columns, kernel)    kernel(row, column) for each pair, in any order or at once
//   Multiply(product)
//   Record(work)                      runs none of work()'s ForEach and Multiply calls, but returns
//                                     a std::function that makes them, with the same arguments
//
// A Device must outlive its memory and its recordings.

#include <cassert>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/random/philox.h"

namespace churnlab::diffusion::cuda {

// A column-major matrix, as in BLAS: element (i, j) is at i + j * stride, before any transposing.
struct Operand {
  const float* values;
  size_t stride;
  bool transposed = false;
};

// c = a b, or c += a b, where a is m x k, b is k x n, and c is column-major with stride m.
struct Product {
  size_t m;
  size_t n;
  size_t k;
  Operand a;
  Operand b;
  float* c;
  bool accumulate = false;
};

// A kernel that sets one value. Unlike an upload, it does not wait for the device.
template <typename T>
struct Store {
  T* to;
  T value;

  CHURNLAB_HOST_DEVICE void operator()(size_t /*row*/, size_t /*column*/) const { *to = value; }
};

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

  void Write(std::span<const T> values) {
    assert(values.size() == size_);
    if (!values.empty()) device_->Upload(data(), values.data(), values.size_bytes());
  }

  void Read(size_t first, std::span<T> values) const {
    assert(first + values.size() <= size_);
    if (!values.empty()) device_->Download(values.data(), data() + first, values.size_bytes());
  }

  [[nodiscard]] std::vector<T> Read() const {
    std::vector<T> values(size_);
    Read(0, values);
    return values;
  }

 private:
  Device* device_;
  size_t size_;
  std::shared_ptr<void> memory_;
};

// Work that is recorded once and replayed thereafter. Whatever changes from one run to the next
// must therefore be read from the device's memory.
class Graph {
 public:
  template <typename Device>
  void Run(Device& device, const std::function<void()>& work) {
    if (replay_) return replay_();
    // The first run is direct, so that cuBLAS does its lazy set-up outside the recording.
    work();
    replay_ = device.Record(work);
  }

 private:
  std::function<void()> replay_;
};

}  // namespace churnlab::diffusion::cuda

#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace churnlab::nn {

// The type of a matrix product's operands. Sums and results are always fp32.
enum class Precision { kFloat32, kBfloat16 };

// Kernels work on whole vectors: counts of rows and of weights are multiples of this.
inline constexpr size_t kVectorFloats = 16;

constexpr size_t RoundUp(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <typename U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}
  // NOLINTBEGIN(readability-identifier-naming): the standard library's names.
  T* allocate(size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* memory, size_t /*count*/) { ::operator delete(memory, kAlignment); }
  // NOLINTEND(readability-identifier-naming)
  bool operator==(const CacheLineAllocator&) const = default;
};

using Floats = std::vector<float, CacheLineAllocator<float>>;

// Where a kernel writes values that a matrix product will read. Null `data` discards them.
struct OperandView {
  void* data = nullptr;
  Precision precision = Precision::kFloat32;

  [[nodiscard]] OperandView At(size_t index) const {
    return {static_cast<uint8_t*>(data) + index * (precision == Precision::kFloat32 ? 4 : 2),
            precision};
  }
};

// Owns `count` values in a matrix product's precision.
class Operand {
 public:
  Operand(size_t count, Precision precision)
      : bytes_(count * (precision == Precision::kFloat32 ? 4 : 2)), precision_(precision) {}
  [[nodiscard]] OperandView view() { return {bytes_.data(), precision_}; }

 private:
  std::vector<uint8_t, CacheLineAllocator<uint8_t>> bytes_;
  Precision precision_;
};

// A network's weights in one flat array, and the copy of them that matrix products read.
struct Parameters {
  Parameters(size_t count, Precision precision)
      : values(RoundUp(count, kVectorFloats)), operand(values.size(), precision) {}

  Floats values;
  Operand operand;
};

// A tile is features x rows, with a feature's rows side by side. So vector lanes run across rows,
// and a softmax over three levels wastes none of them.
struct TileShape {
  size_t features;
  size_t rows;

  [[nodiscard]] size_t size() const { return features * rows; }
};

}  // namespace churnlab::nn

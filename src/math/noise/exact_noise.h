#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

namespace churnlab {

// Gives 64 independent, fair bits with each call.
using RandomBits = std::function<uint64_t()>;

// The operating system's secret generator.
RandomBits SystemBits();

// Draws in whole numbers alone, since the gaps between floats give away what noise was added to
// (Mironov, 2012). The methods are those of Canonne, Kamath and Steinke (2020).
class ExactNoise {
 public:
  explicit ExactNoise(RandomBits bits) : bits_(std::move(bits)) {}

  bool Coin();
  // From 0 to `bound` - 1.
  uint64_t Below(uint64_t bound);
  // A whole number x, with a chance in proportion to exp(-x² / 2 `variance`).
  int64_t Gaussian(uint64_t variance);
  // The exponential mechanism: an index, with a chance in proportion to exp(score × `rate`). The
  // rate is rounded down to 48 binary places.
  size_t Choose(std::span<const int64_t> scores, double rate);

 private:
  RandomBits bits_;
  uint64_t word_ = 0;
  int unused_ = 0;
};

}  // namespace churnlab

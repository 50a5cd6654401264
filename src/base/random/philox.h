#pragma once

#include <cstdint>

#if defined(__CUDACC__)
#define CHURNLAB_HOST_DEVICE __host__ __device__ __forceinline__
#else
// Always inlined, so that a loop over rows is vectorised for its caller's instruction set.
#define CHURNLAB_HOST_DEVICE [[gnu::always_inline]] inline
#endif

namespace churnlab {

struct RandomWords {
  uint32_t a, b, c, d;
};

// Philox4x32-10: Salmon, Moraes, Dror and Shaw (2011).
CHURNLAB_HOST_DEVICE RandomWords Philox(RandomWords counter, uint64_t key) {
  auto key_low = static_cast<uint32_t>(key);
  auto key_high = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * counter.a;
    const uint64_t second = uint64_t{0xCD9E8D57} * counter.c;
    counter = {
        static_cast<uint32_t>(second >> 32) ^ counter.b ^ key_low, static_cast<uint32_t>(second),
        static_cast<uint32_t>(first >> 32) ^ counter.d ^ key_high, static_cast<uint32_t>(first)};
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
  return counter;
}

// Strictly between 0 and 1, and exact in a float, so that every engine draws the same value.
CHURNLAB_HOST_DEVICE float ToUniform(uint32_t word) {
  return (static_cast<float>(static_cast<int32_t>(word >> 9)) + 0.5F) * 0x1p-23F;
}

}  // namespace churnlab

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/random/philox.h"

namespace churnlab {

// Keeps each use's draws apart. The values decide what a seed gives: append, and never renumber.
enum class Purpose : uint32_t {
  kFolds = 1,
  kValidationSplit,
  kBootstrap,
  kScreening,
  kNearCopies,
  kInitialWeights,
  kBatchRows,
  kBatchTimes,
  kTrainingNoise,
  kSamplingNoise,
  kLabels,
  kPooledLevels,
  kLoneLevels,
  kHeldOutLoss,
  kDemo,
  kNetworkBootstrap,
  kNetworkRows,
  kSmoteRows,
  kMixtureModes,
  kGanConditions,
  kGanNoise,
  kGanGumbel,
  kGanDropout,
  kUndersampling,
  kAuditRows,
  kSinglingOut,
  kRelations,
  kControlGroup,
  kStandIns,
  kLargeTableSample,
  kConditions,
  kReferee,
  kFieldRows,
  kBinValues,
  kCandidates,
};

// Random numbers addressed by (seed, purpose, step, row, index). Nothing is carried from one draw
// to the next, so threads and batch sizes cannot change them.
struct RandomStream {
  uint64_t seed;
  Purpose purpose;
  uint32_t step = 0;

  // Words 4 * block to 4 * block + 3 of a row. Rows have 56 bits.
  [[nodiscard]] CHURNLAB_HOST_DEVICE RandomWords Block(uint64_t row, uint32_t block) const {
    const uint32_t high = static_cast<uint32_t>(row >> 32) | static_cast<uint32_t>(purpose) << 24;
    return Philox({static_cast<uint32_t>(row), high, step, block}, seed);
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE uint32_t Word(uint64_t row, uint32_t index = 0) const {
    const RandomWords words = Block(row, index / 4);
    const uint32_t lane = index % 4;
    return lane == 0 ? words.a : lane == 1 ? words.b : lane == 2 ? words.c : words.d;
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE float Uniform(uint64_t row, uint32_t index = 0) const {
    return ToUniform(Word(row, index));
  }

  // From 0 to `bound` - 1, for a bound of at most 2^32.
  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t Below(size_t bound, uint64_t row,
                                                  uint32_t index = 0) const {
    return static_cast<size_t>((uint64_t{Word(row, index)} * bound) >> 32);
  }
};

// Scatters the bits of a number: the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr uint64_t Scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Unlike std::shuffle, gives the same order with every standard library.
template <typename T>
void Shuffle(std::vector<T>& items, const RandomStream& stream) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[stream.Below(i, i)]);
}

}  // namespace churnlab

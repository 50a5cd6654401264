#include "math/noise/exact_noise.h"

#include <sys/random.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cerrno>
#include <cmath>
#include <system_error>

namespace churnlab {
namespace {

// Throws on overflow.
using WideWhole = boost::multiprecision::checked_uint256_t;

// True with the chance `top` / `bottom`: fair coins are set against its binary digits.
bool WithChance(ExactNoise& noise, WideWhole top, const WideWhole& bottom) {
  while (true) {
    top *= 2;
    const bool digit = top >= bottom;
    if (digit) top -= bottom;
    if (noise.Coin() != digit) return digit;
  }
}

// True with the chance exp(-`top` / `bottom`).
bool Survives(ExactNoise& noise, WideWhole top, const WideWhole& bottom) {
  do {
    const WideWhole part = std::min(top, bottom);
    top -= part;
    uint64_t term = 1;
    while (WithChance(noise, part, bottom * term)) ++term;
    if (term % 2 == 0) return false;
  } while (top > 0);
  return true;
}

int64_t DiscreteLaplace(ExactNoise& noise, uint64_t scale) {
  while (true) {
    uint64_t size = noise.Below(scale);
    if (!Survives(noise, size, scale)) continue;
    while (Survives(noise, 1, 1)) size += scale;
    if (noise.Coin()) return static_cast<int64_t>(size);
    // Zero would otherwise come with both signs.
    if (size > 0) return -static_cast<int64_t>(size);
  }
}

}  // namespace

RandomBits SystemBits() {
  // getentropy gives 256 bytes at most.
  return [words = std::array<uint64_t, 32>(), unused = size_t{0}]() mutable {
    if (unused == 0) {
      if (getentropy(words.data(), sizeof(words)) != 0)
        throw std::system_error(errno, std::generic_category(), "the system gave no random bytes");
      unused = words.size();
    }
    return words[--unused];
  };
}

bool ExactNoise::Coin() {
  if (unused_ == 0) {
    word_ = bits_();
    unused_ = 64;
  }
  return (word_ >> --unused_ & 1) != 0;
}

uint64_t ExactNoise::Below(uint64_t bound) {
  while (true) {
    const uint64_t drawn = bits_() & (std::bit_ceil(bound) - 1);
    if (drawn < bound) return drawn;
  }
}

int64_t ExactNoise::Gaussian(uint64_t variance) {
  const uint64_t scale = static_cast<uint64_t>(std::sqrt(variance)) + 1;
  const WideWhole centre = variance;
  while (true) {
    const int64_t drawn = DiscreteLaplace(*this, scale);
    const WideWhole scaled = WideWhole(std::abs(drawn)) * scale;
    const WideWhole gap = std::max(scaled, centre) - std::min(scaled, centre);
    if (Survives(*this, gap * gap, centre * 2 * scale * scale)) return drawn;
  }
}

size_t ExactNoise::Choose(std::span<const int64_t> scores, double rate) {
  constexpr int kPlaces = 48;
  const WideWhole top = static_cast<uint64_t>(std::ldexp(rate, kPlaces));
  const int64_t best = std::ranges::max(scores);
  while (true) {
    const size_t index = Below(scores.size());
    if (Survives(*this, top * (best - scores[index]), uint64_t{1} << kPlaces)) return index;
  }
}

}  // namespace churnlab

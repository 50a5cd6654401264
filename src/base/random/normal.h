#pragma once

#include <cmath>

#include "base/random/stream.h"

namespace churnlab {

CHURNLAB_HOST_DEVICE double NormalCdf(double z) { return 0.5 * std::erfc(-z * 0.7071067811865476); }

// The inverse of NormalCdf, to near double precision.
CHURNLAB_HOST_DEVICE double NormalQuantile(double probability) {
  const double tail = probability < 0.5 ? probability : 1 - probability;
  // The log of the CDF is concave, so Newton's method on it rises steadily from this bound.
  double z = -std::sqrt(-2 * std::log(tail));
  for (int i = 0; i < 7; ++i) {
    const double below = NormalCdf(z);
    const double density = 0.3989422804014327 * std::exp(-0.5 * z * z);
    z -= std::log(below / tail) * below / density;
  }
  return probability < 0.5 ? z : -z;
}

// A standard normal draw from words 2 * index and 2 * index + 1 of a row (Box and Muller, 1958).
CHURNLAB_HOST_DEVICE float DrawNormal(const RandomStream& stream, uint64_t row, uint32_t index) {
  const RandomWords words = stream.Block(row, index / 2);
  const bool first = index % 2 == 0;
  return std::sqrt(-2 * std::log(ToUniform(first ? words.a : words.c))) *
         std::cos(6.2831853F * ToUniform(first ? words.b : words.d));
}

}  // namespace churnlab

#pragma once

#include <random>

#include "math/noise/exact_noise.h"

namespace churnlab {

inline RandomBits SeededBits(uint64_t seed) { return std::mt19937_64(seed); }

}  // namespace churnlab

#pragma once

#include <cstdint>
#include <vector>

#include "churnlab/context.h"

namespace churnlab {

// Rows as points, a column at a time. The squared distance between two is the sum of their numbers'
// squared differences, plus `mismatch` for each code in which they differ.
struct Points {
  size_t count = 0;
  std::vector<std::vector<float>> numbers{};
  std::vector<std::vector<int32_t>> codes{};
  float mismatch = 1;

  [[nodiscard]] std::vector<float> SquaredDistancesFrom(size_t point) const;
};

// For each point in turn, the `wanted` nearest others, nearest first. Where there are too few they
// repeat, and a point on its own is its own neighbour.
std::vector<int32_t> NearestOthers(const Points& points, size_t wanted, const Context& context);

}  // namespace churnlab

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// Rows as points, a column at a time. The squared distance between two is the sum of their numbers'
// squared differences, plus `mismatch` for each code in which they differ.
struct Points {
  size_t count = 0;
  std::vector<std::vector<float>> numbers{};
  std::vector<std::vector<int32_t>> codes{};
  float mismatch = 1;

  // Adds a numeric column, scaled so that its first `scale_rows` rows span 0 to 1. A blank is -1.
  void AddScaled(const Column& column, size_t scale_rows);

  // Columns are counted through the numbers and then the codes.
  [[nodiscard]] size_t width() const { return numbers.size() + codes.size(); }
  // Adds one column's part in the distances from `point` to those from `first` on.
  void AddSquares(size_t column, size_t point, size_t first, std::span<float> squares) const;
  [[nodiscard]] std::vector<float> SquaredDistancesFrom(size_t point) const;
};

// Points x `wanted`: each point's nearest others, nearest first. Where there are too few they
// repeat, and a point on its own is its own neighbour.
std::vector<int32_t> NearestOthers(const Points& points, size_t wanted, const Context& context);

}  // namespace churnlab

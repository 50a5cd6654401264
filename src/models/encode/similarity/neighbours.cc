#include "models/encode/similarity/neighbours.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "data/table/columns.h"
#include "math/nn/distance.h"

namespace churnlab {

void Points::AddScaled(const Column& column, size_t scale_rows) {
  // Keeps a sum of squares finite.
  constexpr double kFarthest = 1e15;
  const std::vector<double> sorted = SortedNumbers(column, AllRows(scale_rows));
  // Halved, since the range itself may overflow.
  const double low = sorted.empty() ? 0 : sorted.front() / 2;
  const double range = sorted.empty() || sorted.back() / 2 == low ? 0.5 : sorted.back() / 2 - low;
  std::vector<float>& scaled = numbers.emplace_back();
  for (const double value : column.numbers) {
    const double share = std::clamp((value / 2 - low) / range, -kFarthest, kFarthest);
    scaled.push_back(std::isnan(value) ? -1 : static_cast<float>(share));
  }
}

void Points::AddSquares(size_t column, size_t point, size_t first, std::span<float> squares) const {
  if (column < numbers.size())
    return nn::AddSquaredGaps(&numbers[column][first], numbers[column][point], squares);
  const std::vector<int32_t>& own = codes[column - numbers.size()];
  nn::AddMismatches(&own[first], own[point], mismatch, squares);
}

std::vector<float> Points::SquaredDistancesFrom(size_t point) const {
  std::vector<float> squares(count);
  for (size_t column = 0; column < width(); ++column) AddSquares(column, point, 0, squares);
  return squares;
}

std::vector<int32_t> NearestOthers(const Points& points, size_t wanted, const Context& context) {
  std::vector<int32_t> neighbours(points.count * wanted);
  ParallelFor(context, points.count, [&](size_t point) {
    const std::vector<float> squares = points.SquaredDistancesFrom(point);
    const auto nearer = [&](size_t a, size_t b) { return squares[a] < squares[b]; };
    std::vector<size_t> best;
    // Starting after the point spreads ties over the rows.
    for (size_t step = 1, other = point + 1; step < points.count; ++step, ++other) {
      if (other == points.count) other = 0;
      if (best.size() == wanted && !nearer(other, best.back())) continue;
      if (best.size() == wanted) best.pop_back();
      best.insert(std::ranges::upper_bound(best, other, nearer), other);
    }
    if (best.empty()) best.push_back(point);
    for (size_t k = 0; k < wanted; ++k)
      neighbours[point * wanted + k] = static_cast<int32_t>(best[k % best.size()]);
  });
  return neighbours;
}

}  // namespace churnlab

#include "encode/neighbours.h"

#include <algorithm>

#include "base/parallel.h"

namespace churnlab {

std::vector<float> Points::SquaredDistancesFrom(size_t point) const {
  std::vector<float> squares(count);
  for (const std::vector<float>& column : numbers) {
    const float own = column[point];
    for (size_t i = 0; i < count; ++i) squares[i] += (column[i] - own) * (column[i] - own);
  }
  const float step = mismatch;
  for (const std::vector<int32_t>& column : codes) {
    const int32_t own = column[point];
    for (size_t i = 0; i < count; ++i) squares[i] += column[i] == own ? 0 : step;
  }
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
      best.insert(std::upper_bound(best.begin(), best.end(), other, nearer), other);
    }
    if (best.empty()) best.push_back(point);
    for (size_t k = 0; k < wanted; ++k)
      neighbours[point * wanted + k] = static_cast<int32_t>(best[k % best.size()]);
  });
  return neighbours;
}

}  // namespace churnlab

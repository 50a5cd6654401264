#include "data/dataset/steadiness.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace churnlab {

double CollisionChance(const DistinctValues& values) {
  double chance = 0;
  for (const size_t count : values.counts)
    chance += std::pow(static_cast<double>(count) / static_cast<double>(values.codes.size()), 2);
  return chance;
}

double Steadiness(const DistinctValues& anchor, const DistinctValues& other, size_t rows) {
  constexpr double kFewestPairs = 20;
  std::vector<size_t> last_row(anchor.size(), SIZE_MAX);
  double pairs = 0;
  double agreed = 0;
  for (size_t row = 0; row < std::min(rows, anchor.codes.size()); ++row) {
    if (anchor.codes[row] == kMissingCode) continue;
    const size_t before = std::exchange(last_row[anchor.codes[row]], row);
    if (before == SIZE_MAX || other.codes[row] == kMissingCode) continue;
    ++pairs;
    agreed += other.codes[before] == other.codes[row] ? 1 : 0;
  }
  if (pairs < kFewestPairs) return 0;
  const double chance = CollisionChance(other);
  return chance > 0.9 ? 0 : (agreed / pairs - chance) / (1 - chance);
}

}  // namespace churnlab

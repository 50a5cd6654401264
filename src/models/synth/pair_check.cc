#include "models/synth/pair_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/synth/referee.h"

namespace churnlab {

bool SomePairDiffers(const RowCodec& codec, const CellGrid& first, const CellGrid& second) {
  // In standard deviations. Among a thousand equal pairs, one passes it 3% of the time.
  constexpr double kClearGap = 4;
  constexpr size_t kCells = LevelCodec::kMostSlots;
  const std::array draws = {CoarseCells(codec, first), CoarseCells(codec, second)};
  std::vector<std::array<float, 2>> counts;
  for (size_t a = 0; a < draws[0].size(); ++a) {
    for (size_t b = 0; b <= a; ++b) {
      counts.assign(kCells * kCells, {});
      for (size_t side = 0; side < draws.size(); ++side) {
        const std::vector<std::vector<uint8_t>>& cells = draws[side];
        for (size_t row = 0; row < first.rows(); ++row)
          ++counts[cells[a][row] * kCells + cells[b][row]][side];
      }
      double pearson = 0;
      double freedom = -1;
      for (const auto& [one, other] : counts) {
        if (one + other == 0) continue;
        pearson += (one - other) * (one - other) / (one + other);
        ++freedom;
      }
      // Wilson and Hilferty (1931): the cube root is nearly normal.
      const double variance = 2 / (9 * std::max(freedom, 1.0));
      if (std::cbrt(pearson / std::max(freedom, 1.0)) >
          1 - variance + kClearGap * std::sqrt(variance))
        return true;
    }
  }
  return false;
}

}  // namespace churnlab

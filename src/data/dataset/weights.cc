#include "data/dataset/weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

std::vector<uint32_t> RepeatsFor(const Column& weights, const std::string& table_name) {
  constexpr double kMeanRepeats = 4;
  constexpr double kSmallTable = 100'000;
  const std::vector<double>& numbers = weights.numbers;
  const double total = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  if (weights.spec.type != ColumnType::kNumber || !(total > 0 && std::isfinite(total)) ||
      std::ranges::min(numbers) < 0) {
    Fail(
        "{}, column {}: each weight must be a number of 0 or more, and some above 0. Check "
        "[[weight]].",
        table_name, Quote(weights.spec.name));
  }
  const double budget = kMeanRepeats * static_cast<double>(numbers.size());
  const double scale =
      weights.spec.decimals == 0 && total <= std::max(budget, kSmallTable) ? 1 : budget / total;
  std::vector<uint32_t> repeats;
  double owed = 0.5;
  for (const double weight : numbers) {
    owed += weight * scale;
    owed -= repeats.emplace_back(static_cast<uint32_t>(owed));
  }
  return repeats;
}

RowList Repeat(const RowList& rows, const std::vector<uint32_t>& repeats) {
  if (repeats.empty()) return rows;
  RowList repeated;
  for (const size_t row : rows) repeated.insert(repeated.end(), repeats[row], row);
  return repeated;
}

}  // namespace churnlab

#include "data/io/typing/stored_values.h"

#include <algorithm>

#include "data/table/cell_format.h"
#include "data/table/number_parser.h"

namespace churnlab {

std::vector<Specimen> FindSpecimens(std::span<const double> values, Cell::Kind kind) {
  if (kind == Cell::Kind::kNumber) {
    const auto first =
        std::ranges::find_if(values, [](double v) { return v != 0 && !std::isnan(v); });
    return {{FormatNumber(first == values.end() ? 0 : *first), 1}};
  }
  const auto is_whole = [](double number) { return number == std::floor(number); };
  std::vector<Specimen> found(3);
  for (const double value : values) {
    if (std::isnan(value)) continue;
    Specimen& one = found[is_whole(value / kSecondsPerDay) ? 0 : is_whole(value) ? 1 : 2];
    if (one.rows++ == 0) one.text = FormatIsoDate(value);
  }
  return found;
}

void CountDecimals(std::span<const double> values, ColumnSpec& spec) {
  // The shortest text of a double has at most 17 digits, and scaling is exact up to 15.
  constexpr double kSeventeenDigits = 1.001e16;
  constexpr double kFifteenDigits = 1e15;
  std::optional<int> shared;
  double scale = 1;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double scaled = std::abs(value) * scale;
    if (shared == 0 &&
        (scaled > kSeventeenDigits ||
         (scaled < kFifteenDigits && std::nearbyint(scaled) / scale == std::abs(value))))
      continue;
    const int decimals =
        ParseNumber(FormatNumber(value), '.').value_or(ParsedNumber()).needed_decimals;
    shared = shared.value_or(decimals) == decimals ? decimals : 0;
    if (decimals > spec.decimals) scale = std::pow(10.0, spec.decimals = decimals);
  }
  spec.padded_decimals = shared.value_or(0);
}

}  // namespace churnlab

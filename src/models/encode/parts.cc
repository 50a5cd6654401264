#include "models/encode/parts.h"

#include <algorithm>
#include <cmath>

#include "data/table/cell_format.h"
#include "models/encode/bins.h"

namespace churnlab {
namespace {

// A column that the model does not read comes as text.
Column AsNumbersIfTheyAre(Column text) {
  Column numbers{{.name = text.spec.name, .decimals = 1}};
  for (const std::string& cell : text.texts) {
    const std::optional<double> value = ParseValue(cell, /*date=*/false);
    if (!value && !cell.empty()) return text;
    numbers.numbers.push_back(value.value_or(NAN));
  }
  return numbers;
}

}  // namespace

std::vector<NamedRows> DivideRows(Column column, size_t most_levels) {
  constexpr size_t kRanges = 4;
  if (column.spec.type == ColumnType::kText && FindDistinct(column).size() > most_levels)
    column = AsNumbersIfTheyAre(std::move(column));
  const DistinctValues values = FindDistinct(column);
  std::vector<NamedRows> parts;
  // By code.
  std::vector<int32_t> places(values.size(), static_cast<int32_t>(most_levels));
  if (column.IsNumeric() && values.size() > most_levels) {
    places = EqualFrequencyBins(values, kRanges);
    const std::vector<double> cuts = EqualFrequencyCuts(column, values, kRanges);
    for (const std::string& name :
         cuts.empty() ? std::vector<std::string>{"any"} : BinNames(column.spec, cuts))
      parts.push_back({name, {}});
  } else {
    RowList shown = AllRows(values.size());
    std::ranges::stable_sort(shown, std::greater(),
                             [&](size_t code) { return values.counts[code]; });
    shown.resize(std::min(shown.size(), most_levels));
    std::ranges::sort(shown);
    for (const size_t code : shown) {
      places[code] = static_cast<int32_t>(parts.size());
      parts.push_back({column.Text(values.first_rows[code]), {}});
    }
    parts.push_back({kOtherLevels, {}});
  }
  parts.push_back({kBlankLevel, {}});
  for (size_t row = 0; row < values.codes.size(); ++row)
    (values.codes[row] == kMissingCode ? parts.back() : parts[places[values.codes[row]]])
        .rows.push_back(row);
  return parts;
}

}  // namespace churnlab

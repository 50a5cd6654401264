#include "models/predict/segment_metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "data/table/cell_format.h"
#include "math/metrics/metrics.h"
#include "models/encode/bins.h"

namespace churnlab {
namespace {

constexpr size_t kMostLevels = 12;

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

// Names, and the rows of each.
std::vector<std::pair<std::string, RowList>> Divide(Column column) {
  constexpr size_t kRanges = 4;
  if (column.spec.type == ColumnType::kText && FindDistinct(column).size() > kMostLevels)
    column = AsNumbersIfTheyAre(std::move(column));
  const DistinctValues values = FindDistinct(column);
  std::vector<std::pair<std::string, RowList>> parts;
  // By code.
  std::vector<int32_t> places(values.size(), kMostLevels);
  if (column.IsNumeric() && values.size() > kMostLevels) {
    places = EqualFrequencyBins(values, kRanges);
    const std::vector<double> cuts = EqualFrequencyCuts(column, values, kRanges);
    for (const std::string& name :
         cuts.empty() ? std::vector<std::string>{"any"} : BinNames(column.spec, cuts))
      parts.push_back({name, {}});
  } else {
    RowList shown = AllRows(values.size());
    std::ranges::stable_sort(shown, std::greater(),
                             [&](size_t code) { return values.counts[code]; });
    shown.resize(std::min(shown.size(), kMostLevels));
    std::ranges::sort(shown);
    for (const size_t code : shown) {
      places[code] = static_cast<int32_t>(parts.size());
      parts.push_back({column.Text(values.first_rows[code]), {}});
    }
    parts.push_back({"(others)", {}});
  }
  parts.push_back({"(missing)", {}});
  for (size_t row = 0; row < values.codes.size(); ++row)
    (values.codes[row] == kMissingCode ? parts.back() : parts[places[values.codes[row]]])
        .second.push_back(row);
  return parts;
}

}  // namespace

std::vector<SegmentMetrics> MeasureSegments(Column column, const std::vector<double>& risks,
                                            const Labels& labels) {
  constexpr size_t kFewestOfEach = 5;
  const std::string name = column.spec.name;
  std::vector<SegmentMetrics> segments;
  for (const auto& [level, rows] : Divide(std::move(column))) {
    if (rows.size() < kFewestCustomers) continue;
    const std::vector<double> own_risks = Take(risks, rows);
    const Labels own_labels = Take(labels, rows);
    const auto positives = static_cast<size_t>(std::ranges::count(own_labels, 1));
    const double total_risk = std::accumulate(own_risks.begin(), own_risks.end(), 0.0);
    segments.push_back(
        {name, level, rows.size(), positives, total_risk / static_cast<double>(rows.size())});
    if (std::min(positives, rows.size() - positives) < kFewestOfEach) continue;
    const double auc = Auc(own_risks, own_labels);
    const double margin = 1.96 * AucStandardError(auc, positives, rows.size() - positives);
    segments.back().auc = {auc, std::max(0.0, auc - margin), std::min(1.0, auc + margin)};
  }
  return segments;
}

}  // namespace churnlab

#include "models/predict/segment_metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "math/metrics/metrics.h"
#include "models/encode/parts.h"

namespace churnlab {

std::vector<SegmentMetrics> MeasureSegments(Column column, const std::vector<double>& risks,
                                            const Labels& labels) {
  constexpr size_t kMostLevels = 12;
  constexpr size_t kFewestOfEach = 5;
  const std::string name = column.spec.name;
  std::vector<SegmentMetrics> segments;
  for (const auto& [level, rows] : DivideRows(std::move(column), kMostLevels)) {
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

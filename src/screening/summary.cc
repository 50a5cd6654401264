#include "screening/summary.h"

namespace churnlab {

ColumnSummary Summarize(const Column& column, const DistinctValues& values) {
  ColumnSummary summary{.name = column.spec.name,
                        .type = column.spec.type,
                        .role = column.spec.role,
                        .missing = values.missing,
                        .distinct = values.size()};
  if (!column.IsNumeric() || values.size() == 0) return summary;
  summary.min = column.numbers[values.first_rows.front()];
  summary.max = column.numbers[values.first_rows.back()];
  long double total = 0;
  for (size_t code = 0; code < values.size(); ++code) {
    total +=
        static_cast<long double>(column.numbers[values.first_rows[code]]) * values.counts[code];
  }
  summary.mean = static_cast<double>(total / values.present());
  return summary;
}

}  // namespace churnlab

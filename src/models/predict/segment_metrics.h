#pragma once

#include "churnlab/results.h"
#include "data/dataset/splits.h"

namespace churnlab {

// For each of the column's commonest levels, or ranges of its numbers. Every row is labelled.
std::vector<SegmentMetrics> MeasureSegments(Column column, const std::vector<double>& risks,
                                            const Labels& labels);

}  // namespace churnlab

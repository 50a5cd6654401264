#pragma once

#include "churnlab/results.h"
#include "data/dataset/splits.h"

namespace churnlab {

// Metrics for each of the column's commonest levels, or ranges of its numbers, that has enough
// rows. `risks` and `labels` are by its rows, all of which are labelled.
std::vector<SegmentMetrics> MeasureSegments(Column column, const std::vector<double>& risks,
                                            const Labels& labels);

}  // namespace churnlab

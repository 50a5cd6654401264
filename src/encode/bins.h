#pragma once

#include <vector>

#include "table/columns.h"

namespace churnlab {

// By distinct value of a numeric column, its bin among at most `most` of about equal size. Bins
// rise from 0 with the value.
std::vector<int32_t> EqualFrequencyBins(const DistinctValues& values, size_t most);

}  // namespace churnlab

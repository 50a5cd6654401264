#pragma once

#include <vector>

#include "data/table/columns.h"

namespace churnlab {

// By distinct value of a numeric column, its bin among at most `most` of about equal size. Bins
// rise from 0 with the value.
std::vector<int32_t> EqualFrequencyBins(const DistinctValues& values, size_t most);

// Cuts are the lower edges of every bin but the first, rising; a value at a cut is in the bin
// above. `values` are the column's distinct values, of which there must be two or more.
std::vector<double> EqualFrequencyCuts(const Column& column, const DistinctValues& values,
                                       size_t most);
std::vector<double> EqualWidthCuts(const Column& column, const DistinctValues& values, size_t bins);

// Such as "under 6", "6 to 19" and "20 or more".
std::vector<std::string> BinNames(const ColumnSpec& spec, const std::vector<double>& cuts);

}  // namespace churnlab

#pragma once

#include "churnlab/results.h"
#include "table/columns.h"

namespace churnlab {

// All but the reason.
ColumnSummary Summarize(const Column& column, const DistinctValues& values);

}  // namespace churnlab

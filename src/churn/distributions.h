#pragma once

#include "churnlab/results.h"

namespace churnlab {

// For each generated column of `synthetic`. Rare levels are pooled and the outer ranges are open,
// so that no one customer's value shows.
std::vector<Distribution> CompareDistributions(const Table& real, const Table& synthetic);

}  // namespace churnlab

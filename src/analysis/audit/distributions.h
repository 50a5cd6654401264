#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// Of the training and the synthetic rows, by column. Rare levels are pooled and the outer ranges
// are open, so that no one customer's value shows.
std::vector<Distribution> CompareDistributions(const Compared& compared);

// A few synthetic rows, as text. A cell is hidden if it happens to be a real customer's rare value.
Table ExamplesOf(const Compared& compared);

}  // namespace churnlab

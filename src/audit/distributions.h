#pragma once

#include "audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// Of the training and the synthetic rows, by column. Rare levels are pooled and the outer ranges
// are open, so that no one customer's value shows.
std::vector<Distribution> CompareDistributions(const Compared& compared);

}  // namespace churnlab

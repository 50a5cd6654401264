#pragma once

#include <optional>

#include "churnlab/context.h"
#include "data/dataset/splits.h"

// A panel has one row for each customer and period, and its target says who left in that period.
namespace churnlab {

// Whether the customers share those periods, and each has one row in several of them.
bool AreSharedPeriods(const DistinctValues& periods, const Groups& owners);

// The feature that holds a panel's periods, if any. `values` is by column, and `owners` by row.
std::optional<size_t> FindPanelPeriod(const Table& table, const std::vector<DistinctValues>& values,
                                      const Groups& owners);

// Leaves a 1 only in the period in which a customer left, and no label where the outcome cannot be
// known. Warns of each change.
void MendPanelLabels(const Column& time, const DistinctValues& periods, const Groups& owners,
                     Labels& labels, Context& context);

}  // namespace churnlab

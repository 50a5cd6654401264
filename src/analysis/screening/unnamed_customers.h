#pragma once

#include <vector>

#include "data/dataset/splits.h"

// Tells whose rows are whose where no identifier says so.
namespace churnlab {

// Codes each row by its combination of values in `columns`, which are places in `values`. A blank
// is a value like any other.
DistinctValues Combine(const std::vector<DistinctValues>& values, const RowList& columns);

// Columns, such as a birth date and a salary, whose values come back together in each of a
// customer's rows. Empty if there are none. `candidates` are the columns that describe customers.
RowList FindFingerprint(const Table& table, const std::vector<DistinctValues>& values,
                        const RowList& candidates);

}  // namespace churnlab

#pragma once

#include "churnlab/table.h"

namespace churnlab {

// Telecom customers made up from a fixed formula, for trying churnlab out.
Table SimulateCustomers(size_t rows, uint64_t seed);
// Two years of a shop's orders, made up likewise.
Table SimulateOrders(size_t customers, uint64_t seed);

}  // namespace churnlab

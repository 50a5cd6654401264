#pragma once

#include "churnlab/table.h"

namespace churnlab {

// Telecom customers made up from a fixed formula, for trying churnlab out.
Table SimulateCustomers(size_t rows, uint64_t seed);
// Others like them, of whom a random half had a call, as the column "offer" says. A call keeps
// half of the leavers who have a monthly contract, and no others.
Table SimulateCampaign(size_t rows, uint64_t seed);
// Two years of a shop's orders, made up likewise.
Table SimulateOrders(size_t customers, uint64_t seed);

}  // namespace churnlab

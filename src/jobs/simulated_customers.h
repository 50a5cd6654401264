#pragma once

#include "churnlab/table.h"

namespace churnlab {

// Telecom customers made up from a fixed formula, for trying churnlab out.
Table SimulateCustomers(size_t rows, uint64_t seed);

}  // namespace churnlab

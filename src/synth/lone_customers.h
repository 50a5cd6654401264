#pragma once

#include "table/splits.h"

namespace churnlab {

// Generators hide a level or an extreme that one row alone has. Where a customer, known by `id`,
// has one in several rows, this keeps only one of them, so that it is hidden too.
RowList ThinLoneCustomers(const Table& table, const Column& id, RowList rows, uint64_t seed);

}  // namespace churnlab

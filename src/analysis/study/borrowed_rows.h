#pragma once

#include "analysis/study/pool.h"

namespace churnlab {

// Whether a generator of the whole dataset draws rows that a Pool of it can take.
bool CanBorrowRows(const Dataset& dataset);

// The rows of such a generator, with the features and the label as a Pool has them. Both arguments
// must outlive the result.
RowDrawer BorrowRows(const Generator& generator, const Dataset& dataset);

}  // namespace churnlab

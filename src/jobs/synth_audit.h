#pragma once

#include "analysis/screening/screening.h"
#include "analysis/study/workbench.h"

namespace churnlab {

// Four fifths of the customers for a generator to learn from, and a fifth to audit it against.
Split SplitForAudit(const Dataset& dataset, uint64_t seed);

AuditSummary AuditDataset(const Dataset& dataset, const Split& split, const Table& synthetic,
                          Context& context);

// Of as many rows of the bench's generator as it learnt from, against the tested rows.
AuditSummary AuditPool(const Dataset& dataset, const Workbench& bench, Context& context);

}  // namespace churnlab

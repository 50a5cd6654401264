#pragma once

#include "analysis/audit/compared.h"
#include "analysis/screening/screening.h"
#include "analysis/study/workbench.h"

namespace churnlab {

// Four fifths of the customers for a generator to learn from, and a fifth to audit it against.
Split SplitForAudit(const Dataset& dataset, uint64_t seed);
// Samples a very large part of the split down to 200,000 to 300,000 rows. The generator's longest
// training sees each of those dozens of times, and learns no more from more.
Split WithEnoughRows(const Dataset& dataset, Split split, uint64_t seed);

// A synthetic copy of the dataset, with its own customers.
OwnedRows WithOwners(const Dataset& dataset, Table synthetic);

AuditSummary AuditDataset(const Dataset& dataset, const Split& split, const OwnedRows& synthetic,
                          Context& context);

// Of as many rows of the bench's generator as it learnt from, against the tested rows.
AuditSummary AuditPool(const Dataset& dataset, const Workbench& bench, Context& context);

}  // namespace churnlab

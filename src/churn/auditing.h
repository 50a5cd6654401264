#pragma once

#include "screening/screening.h"
#include "study/workbench.h"

namespace churnlab {

// Four fifths of the customers for a generator to learn from, and a fifth to audit it against.
Split SplitForAudit(const ScreenedTable& screened, uint64_t seed);

AuditSummary AuditScreened(const ScreenedTable& screened, const Split& split,
                           const Table& synthetic, Context& context);

// Of as many rows of the bench's generator as it learnt from, against the tested rows.
AuditSummary AuditPool(const ScreenedTable& screened, const Workbench& bench, Context& context);

}  // namespace churnlab

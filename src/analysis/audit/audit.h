#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// Each of the three tables needs so many.
inline constexpr size_t kFewestAuditRows = 4;

// The arguments are those of Compared::Stack.
AuditSummary RunAudit(const OwnedRows& train, const OwnedRows& holdout, const OwnedRows& synthetic,
                      const std::string& positive, Context& context);

}  // namespace churnlab

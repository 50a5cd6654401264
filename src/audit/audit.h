#pragma once

#include "audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// Each of the three tables needs so many.
inline constexpr size_t kFewestAuditRows = 4;

AuditSummary RunAudit(const Compared& compared, Context& context);

}  // namespace churnlab

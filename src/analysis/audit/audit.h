#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// The fewest rows in each of an audit's three tables.
inline constexpr size_t kFewestAuditRows = 4;

// Measures how like `train` the synthetic rows are, and whether they give its customers away.
// `holdout` has real customers whom the generator never saw. See Compared::Stack for the columns.
// `rules` are counted beside those that the training rows show.
AuditSummary RunAudit(const OwnedRows& train, const OwnedRows& holdout, const OwnedRows& synthetic,
                      const std::string& positive, Context& context,
                      const std::vector<std::string>& rules = {});

}  // namespace churnlab

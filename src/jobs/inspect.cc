#include "analysis/screening/screening.h"
#include "churnlab/jobs.h"

namespace churnlab {

TableSummary Inspect(Table table, const RoleOptions& roles, Context& context) {
  return Screen(std::move(table), roles, TargetNeed::kWanted, context).summary;
}

}  // namespace churnlab

#include "analysis/screening/screening.h"
#include "jobs/table_options.h"

namespace churnlab {

TableSummary Inspect(Table table, const RoleOptions& roles, Context& context) {
  return Screen(std::move(table), roles, TargetNeed::kWanted, context).summary;
}

JobRunner InspectJob(OptionList options) {
  const TableInput& table = AddScreenedTable(options);
  return [&](Workspace& workspace) -> JobResult {
    if (!workspace.held().tables.contains(table.location)) {
      if (const auto model = SummarizeModel(table.location)) return {*model};
    }
    return {Inspect(table.Read(workspace), table.roles, workspace.context())};
  };
}

}  // namespace churnlab

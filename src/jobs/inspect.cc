#include "analysis/screening/screening.h"
#include "churnlab/error.h"
#include "jobs/log_options.h"
#include "jobs/logs.h"
#include "models/learn/baselines.h"

namespace churnlab {

TableSummary Inspect(Table table, const RoleOptions& roles, Context& context) {
  try {
    RefuseLog(table, roles, context);
  } catch (const InputError& advice) {
    context.Warn(advice.what());
    return Screen(std::move(table), roles, TargetNeed::kOnlyIfNamed, context).summary;
  }
  return Screen(std::move(table), roles, TargetNeed::kWanted, context).summary;
}

TableSummary InspectLogs(const LogOptions& logs, const RoleOptions& roles, Context& context) {
  const Logs read = LearnLogs(logs, roles, context);
  Dataset dataset = RowsAt(read, read.dates, roles, context);
  if (dataset.summary.log)
    dataset.summary.log->baselines =
        MeasureBaselines(dataset, LatestLabelled(dataset), {}, context);
  return dataset.summary;
}

JobRunner InspectJob(OptionList options) {
  const TableInput& table = AddScreenedTable(options);
  LogInput& logs = AddNewLogs(options, table);
  AddAmount(options, logs);
  return [&](Workspace& workspace) -> JobResult {
    if (logs.given())
      return {InspectLogs(logs.Resolve(workspace), table.roles, workspace.context())};
    if (!workspace.held().tables.contains(table.location)) {
      if (const auto model = SummarizeModel(table.location)) return {*model};
    }
    return {Inspect(table.Read(workspace), table.roles, workspace.context())};
  };
}

}  // namespace churnlab

#include "base/fail.h"
#include "jobs/log_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"

namespace churnlab {

LogSummary MakeFeatures(const LogOptions& logs, const RoleOptions& roles, TableSink& rows,
                        Context& context) {
  Logs read = LearnLogs(logs, roles, context);
  const auto recipe = std::make_shared<LogRecipe>(*read.recipe);
  const auto is_dropped = [&](const auto& feature) {
    return FindName(roles.drop, feature.name).has_value();
  };
  std::erase_if(recipe->events, is_dropped);
  std::erase_if(recipe->joined, is_dropped);
  read.recipe = recipe;
  const Snapshots snapshots = read.At(read.dates);
  const RowList customers = snapshots.Members();
  if (customers.empty())
    Fail("{} has nobody who was a customer on any date.", read.history.sources[0].log.name);
  snapshots.Write(customers, rows, context);
  return read.Summarize(read.dates);
}

JobRunner FeaturesJob(OptionList options) {
  AddTableFile(options);
  const TableInput& table = AddScreenedTable(options);
  LogInput& logs = AddNewLogs(options, table);
  AddAmount(options, logs);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("features", workspace.settings().output);
    return {MakeFeatures(logs.Resolve(workspace), table.roles, workspace.Output("features"),
                         workspace.context())};
  };
}

}  // namespace churnlab

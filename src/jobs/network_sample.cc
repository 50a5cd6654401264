#include "jobs/shared_options.h"

namespace churnlab {

JobRunner NetworkSampleJob(OptionList options) {
  auto& count = options.New<size_t>();
  const auto load = AddNetworkFile(options);
  AddRows(options, count).Required();
  return [&, load](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("synthetic", workspace.settings().output);
    TableSink& rows = workspace.Output("synthetic");
    load(workspace).Sample(count, rows, workspace.context());
    return {SamplingSummary{count, /*from_network=*/true}};
  };
}

}  // namespace churnlab

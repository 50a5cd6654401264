#include "jobs/shared_options.h"

namespace churnlab {

JobRunner ScoreJob(OptionList options) {
  auto& campaign = options.New<CampaignInput>();
  auto& calls_path = options.New<std::string>();
  const std::string& model = AddModel(options);
  AddTableFile(options);
  options.Text("calls", "FILE", "Also write those to contact, best first", calls_path).ShellOnly();
  AddCheck(options, "Exit 3 if the rows have drifted or are doubled, or a common level is renamed");
  AddAsOf(options, campaign.options.as_of);
  AddCampaign(options, campaign);
  const TableInput& table = AddTable(options);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("scores", workspace.settings().output);
    if (!calls_path.empty()) workspace.ExpectFile("calls", calls_path);
    TableSink& scores = workspace.Output("scores");
    TableSink* calls = calls_path.empty() ? nullptr : &workspace.Output("calls");
    const ScoringSummary summary = workspace.Load<ChurnModel>(model).Score(
        *table.Open(workspace), campaign.Read(workspace, table.read.encoding), scores,
        workspace.context(), calls);
    return {.summary = summary, .passed = summary.Passes()};
  };
}

}  // namespace churnlab

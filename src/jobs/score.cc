#include "jobs/log_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"
#include "models/predict/churn_model.h"

namespace churnlab {

ScoringSummary ScoreLogs(const ChurnModel& model, const LogOptions& logs, CampaignOptions options,
                         TableSink& scores, Context& context, TableSink* calls) {
  const Logs read = ReadLogsLike(ChurnModel::Parts::Of(model).logs, logs, options.as_of, context);
  ValueBySpend(*read.recipe, options.money);
  return ScoreToday(model, read, logs.call_lapsed, options, scores, calls, context);
}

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
  LogInput& logs = AddLogs(options, table);
  AddCallLapsed(options, logs);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("scores", workspace.settings().output);
    if (!calls_path.empty()) workspace.ExpectFile("calls", calls_path);
    TableSink& scores = workspace.Output("scores");
    TableSink* calls = calls_path.empty() ? nullptr : &workspace.Output("calls");
    const auto churn = workspace.Load<ChurnModel>(model);
    const CampaignOptions terms = campaign.Read(workspace, table.read.encoding);
    const ScoringSummary summary =
        logs.given() || ChurnModel::Parts::Of(churn).logs
            ? ScoreLogs(churn, logs.Resolve(workspace), terms, scores, workspace.context(), calls)
            : churn.Score(*table.Open(workspace), terms, scores, workspace.context(), calls);
    return {.summary = summary, .passed = summary.Passes()};
  };
}

}  // namespace churnlab

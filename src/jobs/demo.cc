#include "analysis/campaign/money.h"
#include "data/table/columns.h"
#include "jobs/analyze.h"
#include "jobs/shared_options.h"
#include "jobs/simulated_customers.h"

namespace churnlab {
namespace {

CampaignOptions WithDemoMoney(CampaignOptions campaign, const std::string& value) {
  if (campaign.money.value.empty())
    campaign.money = {value, campaign.money.cost.value_or(8),
                      campaign.money.save_rate.value_or(kUsualSaveRate), campaign.money.months};
  return campaign;
}

JobResult DemoOfLog(const TrainOptions& train, const CampaignOptions& campaign,
                    Workspace& workspace) {
  constexpr size_t kCustomers = 3000;
  const Table orders = SimulateOrders(kCustomers, workspace.context().seed());
  const auto read = [&](const ReadJob& job) { ReadFromMemory(orders, job.handler); };
  const Analysis analysis =
      AnalyzeLogs({{{orders.name, {}, read}}, "90d"},
                  {{}, train, WithDemoMoney(campaign, "amount")}, workspace.context());
  workspace.Output("orders").Write(orders);
  return HandOver(analysis, workspace);
}

}  // namespace

JobRunner DemoJob(OptionList options) {
  auto& train = options.New<TrainOptions>();
  auto& input = options.New<CampaignInput>();
  auto& log = options.New<bool>();
  AddFolder(options);
  options.Flag("log", "Analyze simulated orders instead, and write them as orders.csv", log);
  AddRawText(options);
  AddCampaign(options, input);
  AddNetwork(options, train.network, /*with_bootstrap=*/true);
  AddGenerator(options, train.generator);
  return [&](Workspace& workspace) {
    constexpr size_t kPastRows = 5000;
    constexpr size_t kCurrentRows = 2000;
    constexpr size_t kCampaignRows = 10'000;
    using Names = std::vector<std::string>;
    ExpectAnalysis(
        workspace, /*with_calls=*/true,
        log ? Names{"orders.csv"}
            : Names{"demo-past.csv", "demo-today.csv", "demo-outcomes.csv", "demo-campaign.csv"});
    if (log) return DemoOfLog(train, input.Read(workspace, ""), workspace);
    Context& context = workspace.context();
    const Table all = SimulateCustomers(kPastRows + kCurrentRows, context.seed());
    const RowList rows = AllRows(all.rows());
    Table current = Take(all, std::span(rows).subspan(kPastRows));
    current.name = "Today's simulated table";
    workspace.Output("demo-outcomes").Write(current);
    current.columns.pop_back();
    const Table past = Take(all, std::span(rows).first(kPastRows));
    workspace.Output("demo-past").Write(past);
    workspace.Output("demo-today").Write(current);
    workspace.Output("demo-campaign").Write(SimulateCampaign(kCampaignRows, context.seed()));
    const CampaignOptions campaign = WithDemoMoney(input.Read(workspace, ""), "monthly_charge");
    return HandOver(
        Analyze(past, {{}, train, campaign}, context, OpenTable(current, context).get()),
        workspace);
  };
}

}  // namespace churnlab

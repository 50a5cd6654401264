#include "analysis/campaign/money.h"
#include "data/table/columns.h"
#include "jobs/analyze.h"
#include "jobs/shared_options.h"
#include "jobs/simulated_customers.h"

namespace churnlab {

JobRunner DemoJob(OptionList options) {
  auto& train = options.New<TrainOptions>();
  auto& input = options.New<CampaignInput>();
  AddFolder(options);
  AddRawText(options);
  AddCampaign(options, input);
  AddNetwork(options, train.network, /*with_bootstrap=*/true);
  AddGenerator(options, train.generator);
  return [&](Workspace& workspace) {
    constexpr size_t kPastRows = 5000;
    constexpr size_t kCurrentRows = 2000;
    ExpectAnalysis(workspace, /*with_calls=*/true);
    Context& context = workspace.context();
    const Table all = SimulateCustomers(kPastRows + kCurrentRows, context.seed());
    const RowList rows = AllRows(all.rows());
    Table current = Take(all, std::span(rows).subspan(kPastRows));
    current.name = "Today's simulated table";
    current.columns.pop_back();
    CampaignOptions campaign = input.Read(workspace, "");
    if (campaign.money.value.empty())
      campaign.money = {"monthly_charge", campaign.money.cost.value_or(8),
                        campaign.money.save_rate.value_or(kUsualSaveRate), campaign.money.months};
    return HandOver(Analyze(Take(all, std::span(rows).first(kPastRows)), {{}, train, campaign},
                            context, OpenTable(current, context).get()),
                    workspace);
  };
}

}  // namespace churnlab

#include "churnlab/campaign.h"
#include "jobs/shared_options.h"
#include "jobs/treatment_options.h"

namespace churnlab {

JobRunner CampaignMeasureJob(OptionList options) {
  auto& measure = options.New<MeasureOptions>();
  AddFolder(options);
  TreatmentInput& treatment = AddTreatment(options);
  OptionList list = options.Under("A past campaign");
  list.Choice("absent", {"unknown", "left", "stayed"},
              "What became of listed customers whom TABLE lacks", treatment.options.absent);
  list.Number("control", "SHARE",
              "The share that was meant to be untreated, to test the sizes against",
              measure.control);
  AddWorth(options, measure.money, "What keeping a customer is worth");
  const TableInput& table = AddScreenedTable(options);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFolder({"campaign.html", "campaign.json"});
    const RoleOptions roles = treatment.Resolve(workspace, table);
    return {MeasureCampaign(table.Read(workspace), roles, measure, workspace.context())};
  };
}

}  // namespace churnlab

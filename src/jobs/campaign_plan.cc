#include "churnlab/campaign.h"
#include "jobs/job.h"

namespace churnlab {

JobRunner CampaignPlanJob(OptionList options) {
  auto& plan = options.New<PlanOptions>();
  options
      .Number("churn-rate", "P", "The share of the listed customers who would leave",
              plan.churn_rate)
      .Required();
  options.Number("save-rate", "P", "The share of those whom a contact keeps", plan.save_rate)
      .Required();
  options.Whole("contacts", "How many will be contacted", plan.contacts)
      .Default("as many as it takes");
  options.Whole("controls", "How many will be held back", plan.controls)
      .Default("as many as it takes");
  options.Number("power", "P", "The chance wanted of seeing the effect", plan.power)
      .Default(plan.power);
  return [&](Workspace& /*workspace*/) -> JobResult { return {PlanCampaign(plan)}; };
}

}  // namespace churnlab

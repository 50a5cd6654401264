#pragma once

#include "jobs/table_options.h"

// The options that say who had an offer.
namespace churnlab {

struct TreatmentInput {
  // With the list read.
  [[nodiscard]] RoleOptions Resolve(Workspace& workspace, const TableInput& table) const;

  TreatmentOptions options;
  std::string list;
};

TreatmentInput& AddTreatment(OptionList options);
void AddPastList(OptionList options, std::string& list, const std::string& help);
// It has no columns if `list` is empty.
Table ReadPastList(Workspace& workspace, const std::string& list, const TableInput& table);

// The save rate in a campaign.json, which must have just one offer, and that helped.
double ReadMeasuredSaveRate(const std::string& path);

}  // namespace churnlab

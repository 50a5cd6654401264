#pragma once

#include "jobs/train.h"

// The part of Analyze that decides whom to contact, and what that earns.
namespace churnlab {

// Refuses options that cannot work, before anything is trained.
void CheckRetention(const Dataset& dataset, const CampaignOptions& options, bool has_current);

// Fills in the scores, the calls, and their parts of the summary. `as_written` is the screened
// table without its date shifts. `current` may be null.
void PlanRetention(const Dataset& dataset, const Table& as_written,
                   const ValidatedTraining& trained, const AnalyzeOptions& options,
                   TableSource* current, Context& context, Analysis& analysis);

}  // namespace churnlab

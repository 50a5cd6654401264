#pragma once

#include "churnlab/campaign.h"
#include "jobs/run_record.h"

namespace churnlab {

// The body of a chapter of the report of `analyze`.
std::string UpliftChapter(const UpliftSummary& uplift);

std::string ToHtml(const CampaignEffects& effects, const RunRecord& run);

}  // namespace churnlab

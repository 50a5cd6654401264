#pragma once

#include "churnlab/results.h"

// The sections that the pages of analyze, score and evaluate share.
namespace churnlab {

std::string ReasonsSection(const CampaignSummary& campaign);
// Three of them: the leavers reached, the calibration and the tenths.
std::string TrackRecordSections(const Metrics& metrics);
// `training` may be null.
std::string MetricsSection(const Metrics& metrics, const Metrics* training = nullptr);
std::string DriftSection(const Drift& drift);

}  // namespace churnlab

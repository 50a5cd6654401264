#pragma once

#include "churnlab/results.h"

// The parts of the report that its script brings to life. Each is HTML, and may be empty.
namespace churnlab {

// `drawn` names the drawing's nodes in order, with the target first.
std::string WhatIfPart(const AnalysisSummary& analysis, std::vector<std::string> drawn);
std::string PlannerPart(const CampaignSummary& campaign, const Exploration& exploration);
std::string CustomersPart(const AnalysisSummary& analysis);

}  // namespace churnlab

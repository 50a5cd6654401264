#pragma once

#include "churnlab/campaign.h"
#include "report/findings.h"

// What a campaign did, in words, as plain text.
namespace churnlab {

// "helped", "harmed" or "cannot tell yet".
std::string_view KeyOf(ArmEffect::Verdict verdict);
// In percentage points: "+4.5", and "+4.5 (+3.9 to +5.2)".
std::string Points(double effect);
std::string Points(const Estimate& effect);
// What a positive effect is, as a table's heading.
std::string EffectHeading(const ExperimentChecks& checks);
std::string DescribeArm(const CampaignEffects& effects, const ArmEffect& arm);

std::vector<Finding> Findings(const CampaignPlan& plan);
std::vector<Finding> Findings(const CampaignEffects& effects);
std::vector<Finding> Findings(const UpliftSummary& uplift);

TextRows ArmRows(const CampaignEffects& effects);
TextRows SegmentEffectRows(const CampaignEffects& effects, size_t most);
TextRows UpliftRows(const UpliftSummary& uplift);

}  // namespace churnlab

#pragma once

#include "analysis/experiment/experiment.h"
#include "churnlab/campaign.h"

namespace churnlab {

// Fills in `segments` and `segments_tested`, from each feature's levels or quarters.
void FindSegments(const Table& table, const Experiment& experiment, CampaignEffects& effects,
                  const Context& context);

// Of the only arm, within each level of the column that has both groups.
std::vector<SegmentEffect> EffectsBy(const Column& column, const Experiment& experiment);

}  // namespace churnlab

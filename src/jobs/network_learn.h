#pragma once

#include "analysis/screening/screening.h"
#include "churnlab/network.h"

namespace churnlab {

// Refuses required and forbidden arcs that cannot hold, before any long work.
void CheckArcRules(const Dataset& dataset, const NetworkOptions& options);

// A network over the features and `target`, which stands in for the table's own.
NetworkLearning LearnDatasetNetwork(const Dataset& dataset, const Column* target,
                                    const NetworkOptions& options, Context& context);

}  // namespace churnlab

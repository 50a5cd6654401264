#pragma once

#include "churnlab/network.h"
#include "screening/screening.h"

namespace churnlab {

// Refuses required and forbidden arcs that cannot hold, before any long work.
void CheckArcRules(const ScreenedTable& screened, const NetworkOptions& options);

// A network over the features and `target`, which stands in for the table's own.
NetworkLearning LearnScreenedNetwork(const ScreenedTable& screened, const Column* target,
                                     const NetworkOptions& options, Context& context);

}  // namespace churnlab

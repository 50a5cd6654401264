#pragma once

#include "models/bayes/learning/observations.h"
#include "models/bayes/network.h"

namespace churnlab {

// Dirichlet posterior means, from the rows where the whole family is known. Each cell's count gains
// prior / (states × observed settings). Other settings back off to the node's own distribution.
ProbabilityTable EstimateTable(const Observations& data, size_t index, const Node& node,
                               double prior);

}  // namespace churnlab

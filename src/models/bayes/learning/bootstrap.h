#pragma once

#include <map>
#include <vector>

#include "models/bayes/learning/learner.h"

namespace churnlab {

// In how many bootstrap samples each blanket member and each arc was found.
struct BootstrapCounts {
  // By node: in the target's blanket.
  std::vector<size_t> members;
  // By pair of nodes: an arc between them, whichever way it pointed.
  std::map<NodePair, size_t> arcs{};
};

// Learns the structure again from samples of the customers, drawn with replacement.
BootstrapCounts Bootstrap(const NetworkLearner& learner, size_t samples, const Context& context,
                          const NetworkLearner::Progress& progress);

}  // namespace churnlab

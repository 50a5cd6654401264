#pragma once

#include "models/bayes/network.h"
#include "models/predict/shap.h"

namespace churnlab {

// Of the log-odds of a two-state target's first state, with absent features taking their states
// from rows drawn from the network. `columns` has the states of `members`, the target's blanket, by
// row. A blank is always absent, and so gets 0.
ShapValues NetworkShap(const Network& network, const NodeList& members,
                       const std::vector<std::vector<State>>& columns);

}  // namespace churnlab

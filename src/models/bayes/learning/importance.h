#pragma once

#include <vector>

#include "models/bayes/inference.h"
#include "models/bayes/learning/observations.h"

namespace churnlab {

// By member of the blanket, Var(E[prediction | member]) over the rows, summed over the target's
// states and scaled to add up to 1. A blank counts as one of the member's values.
std::vector<double> BlanketImportance(const Inference& target, const Observations& data,
                                      const Context& context);

}  // namespace churnlab

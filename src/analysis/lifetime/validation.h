#pragma once

#include "churnlab/lifetime.h"
#include "models/learn/lifetime/hazard_learner.h"

namespace churnlab {

// By five folds, on the time from when each customer was first seen. `at` are the times on which
// the user wants to report.
SurvivalMetrics ValidateHazards(const Dataset& dataset, const StaySample& all,
                                const std::vector<double>& at, Context& context);

}  // namespace churnlab

#pragma once

#include "data/dataset/dataset.h"
#include "models/predict/profile.h"

namespace churnlab {

// Looks for a leak behind a nearly perfect AUC: refits on the most important columns, up to three
// at a time, and warns if so few do as well. Nothing for a lower AUC, or too few rows to test.
std::optional<NearPerfection> ExplainNearPerfection(const Dataset& dataset, const Metrics& metrics,
                                                    Profile profile, Context& context);

}  // namespace churnlab

#pragma once

#include "data/dataset/dataset.h"
#include "models/predict/profile.h"

namespace churnlab {

// If the model is nearly perfect, tries its main columns two and three at a time, and warns if so
// few are enough.
std::optional<NearPerfection> ExplainNearPerfection(const Dataset& dataset, const Metrics& metrics,
                                                    Profile profile, Context& context);

}  // namespace churnlab

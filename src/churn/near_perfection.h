#pragma once

#include "churn/profile.h"
#include "screening/screening.h"

namespace churnlab {

// If the model is nearly perfect, tries its main columns two and three at a time, and warns if so
// few are enough.
std::optional<NearPerfection> ExplainNearPerfection(const ScreenedTable& screened,
                                                    const Metrics& metrics, Profile profile,
                                                    Context& context);

}  // namespace churnlab

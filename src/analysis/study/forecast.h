#pragma once

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "models/learn/fold.h"

namespace churnlab {

// Roughly how long a study's trials take on one such fold, from timing a little of each kind of
// work.
double ForecastSeconds(const TrainingFold& fold, const StudyOptions& resolved,
                       const Context& context);

}  // namespace churnlab

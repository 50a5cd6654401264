#pragma once

#include "churnlab/jobs.h"
#include "screening/screening.h"

namespace churnlab {

Synthesizer FitScreenedSynthesizer(const ScreenedTable& screened, const GeneratorOptions& options,
                                   Context& context);

}  // namespace churnlab

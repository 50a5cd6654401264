#pragma once

#include "churnlab/jobs.h"
#include "screening/screening.h"

namespace churnlab {

// Learns from those rows alone.
Synthesizer FitScreenedSynthesizer(const ScreenedTable& screened, const RowList& rows,
                                   const GeneratorOptions& options, Context& context);

}  // namespace churnlab

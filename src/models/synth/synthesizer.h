#pragma once

#include "churnlab/synthesizer.h"
#include "data/dataset/dataset.h"

namespace churnlab {

// Learns from those rows alone.
Synthesizer FitDatasetSynthesizer(const Dataset& dataset, const RowList& rows,
                                  const GeneratorOptions& options, Context& context);

void WarnIfItHoldsRows(const GeneratorSummary& generator, Context& context);

}  // namespace churnlab

#pragma once

#include "churnlab/synthesizer.h"
#include "data/dataset/dataset.h"

namespace churnlab {

enum class SynthesizerUse {
  kAny,
  // If it can draw histories, it will draw nothing else, and is never saved.
  kOneCopy,
};

// Fits a generator on those rows alone, and stand-ins for the identifiers and personal columns.
Synthesizer FitDatasetSynthesizer(const Dataset& dataset, const RowList& rows,
                                  const GeneratorOptions& options, SynthesizerUse use,
                                  Context& context);

class Generator;

// What draws its separate rows; null if it has only histories. It lasts as long as the synthesizer.
const Generator* RowGeneratorOf(const Synthesizer& synthesizer);

struct PrivateModel;

// `schema` has the columns to write, all as text. Those that the model has learnt take its specs.
Synthesizer WrapPrivateModel(Schema schema, PrivateModel model);

void WarnIfItHoldsRows(const GeneratorSummary& generator, Context& context);

}  // namespace churnlab

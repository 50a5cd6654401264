#pragma once

#include "churnlab/jobs.h"
#include "jobs/train.h"
#include "models/synth/generator.h"

namespace churnlab {

// Analyze's study: its own classifier and generator, and a few strategies, on the first of its
// splits. `first_split` is the model that it trained there, and `fitted`, if not null, a
// generator that saw only that split's training rows.
StudySummary StudyBriefly(const Dataset& dataset, const TrainOptions& options,
                          Candidate first_split, const Generator* fitted, Context& context);

}  // namespace churnlab

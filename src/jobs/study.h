#pragma once

#include "churnlab/jobs.h"
#include "jobs/train.h"

namespace churnlab {

// Analyze's study: its own classifier and generator, and a few strategies, on the first of its
// splits. `first_split` is the model that it trained there.
StudySummary StudyBriefly(const Dataset& dataset, const TrainOptions& options,
                          Candidate first_split, Context& context);

}  // namespace churnlab

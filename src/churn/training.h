#pragma once

#include "churnlab/jobs.h"
#include "screening/screening.h"

namespace churnlab {

struct ValidatedTraining {
  Training training;
  // By row, from a model that never saw that customer.
  std::vector<double> risks;
};

void CheckTrainOptions(const TrainOptions& options);

// Cross-validates, and fits the final model on every labelled row.
ValidatedTraining TrainScreened(const ScreenedTable& screened, const TrainOptions& options,
                                Context& context);

// The metrics of the `blanket` classifier, on the folds that TrainScreened uses.
Metrics ValidateBlanket(const ScreenedTable& screened, const NetworkOptions& options,
                        Context& context);

}  // namespace churnlab

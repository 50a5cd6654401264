#pragma once

#include "analysis/experiment/experiment.h"
#include "models/predict/uplift_model.h"

namespace churnlab {

struct UpliftTraining {
  std::shared_ptr<const UpliftModel> model;
  UpliftSummary summary;
  // By row of the table, from models that never saw it.
  Uplifts uplifts;
};

// The counts are by arm.
void RequireEvenOutcomes(const std::string& table,
                         const std::vector<std::vector<double>>& known_and_missing);

// `risks` is by row of the table, and out of fold.
UpliftTraining TrainUplift(const Dataset& dataset, const Treatment& treatment,
                           const Experiment& experiment, const std::vector<double>& risks,
                           Context& context);

// Fills in the summary's curves and their measures. `best` and `risks` are by place.
void MeasureUplift(const Experiment& experiment, const Uplifts& best,
                   const std::vector<double>& risks, UpliftSummary& summary);

}  // namespace churnlab

#pragma once

#include "churnlab/jobs.h"
#include "models/learn/final_model.h"

// The parts of `train` that `analyze` and `study` share.
namespace churnlab {

struct ValidatedTraining {
  Training training;
  // Of `training.model`.
  std::shared_ptr<const ChurnModel::Parts> parts;
  CrossValidation validation;
  // By row, out of fold; empty without a campaign.
  Uplifts uplifts{};
};

// Refuses what is wrong whatever the table.
void CheckTrainOptions(const TrainOptions& options);
// Refuses a table with no feature, and warns of what will weaken a model.
void CheckTable(const Dataset& dataset, Context& context);
// Says where XGBoost stands in for the paper's CatBoost.
void NoteStrongClassifier(const std::vector<std::string>& strategies, Context& context);

// Cross-validates, and fits the final model on every labelled row.
ValidatedTraining TrainDataset(const Dataset& dataset, const TrainOptions& options,
                               Context& context);

}  // namespace churnlab

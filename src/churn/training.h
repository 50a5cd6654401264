#pragma once

#include "churn/risk_model.h"
#include "churn/validation_plan.h"
#include "churnlab/jobs.h"
#include "screening/screening.h"
#include "study/candidate.h"

namespace churnlab {

struct ValidatedTraining {
  Training training;
  // By row, from a model that never saw that customer.
  std::vector<double> risks;
  // Of `training.model`.
  std::shared_ptr<const ChurnModel::Parts> parts;
  ValidationPlan plan;
  // By split of the plan.
  std::vector<std::shared_ptr<const Classifier>> classifiers;
  // The model of the first of the validation plan's splits.
  Candidate first_split;
};

inline Customers CustomersOf(const ScreenedTable& screened) {
  return {screened.table, screened.labels, screened.groups, screened.owners};
}

void CheckTrainOptions(const TrainOptions& options);
// Refuses a table with no feature, and warns of what will weaken a model.
void CheckTable(const ScreenedTable& screened, Context& context);
// Says where XGBoost stands in for the paper's CatBoost.
void NoteStrongClassifier(const std::vector<std::string>& strategies, Context& context);

// Cross-validates, and fits the final model on every labelled row.
ValidatedTraining TrainScreened(const ScreenedTable& screened, const TrainOptions& options,
                                Context& context);

// `risks` is by row of the table.
Metrics MeasureRows(const ScreenedTable& screened, const RowList& rows,
                    const std::vector<double>& risks, const Context& context);
double TopTenthCutoff(std::vector<double> risks);

// The metrics of the `blanket` classifier, on the folds that TrainScreened uses, or on two of them
// if the table is large.
Metrics ValidateBlanket(const ScreenedTable& screened, const NetworkOptions& options,
                        Context& context);

}  // namespace churnlab

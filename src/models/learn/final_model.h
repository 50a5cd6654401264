#pragma once

#include "models/learn/cross_validation.h"
#include "models/predict/churn_model.h"

namespace churnlab {

// The least of the top tenth.
double TopTenthCutoff(std::vector<double> merits);

// The features that the classifier reads.
std::vector<std::string> ColumnsUsed(const Table& table, const Classifier& classifier);

// The model to save, from the validation's `whole` fit. If the recipe has a stayer weight, its
// risks, metrics and profile are corrected to the customers that the dataset was sampled from.
std::shared_ptr<ChurnModel::Parts> MakeFinalModel(const Dataset& dataset,
                                                  const CrossValidation& validation,
                                                  const TrainingRecipe& recipe, Context& context);

}  // namespace churnlab

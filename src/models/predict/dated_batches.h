#pragma once

#include "models/predict/churn_model.h"

namespace churnlab {

// As TableSource::ForEachBatch, but moves the date features so that each lies as long before the
// model's as-of date as it does before the date on which its row is scored. That date is the row's
// period in a panel; or else `as_of`; or else it follows from the latest date of all the batches,
// which wait in a temporary file. Returns it, in seconds since 1970, if one served all the rows.
std::optional<double> ForEachDatedBatch(const ChurnModel::Parts& model, TableSource& source,
                                        const Schema& schema, const std::string& as_of,
                                        Context& context,
                                        const std::function<void(const Table&)>& consume);

// What that does to one batch of a model with dates. Returns whether any row's own period took the
// place of `today`.
bool ShiftToTraining(const ChurnModel::Parts& model, double today, Table& batch);

}  // namespace churnlab

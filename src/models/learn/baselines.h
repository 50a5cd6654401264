#pragma once

#include "models/learn/cross_validation.h"

// For a dataset that was made from logs.
namespace churnlab {

// The rows of the last date whose horizon has ended.
RowList LatestLabelled(const Dataset& dataset);
// Those of the rows whose customer was active within the horizon before the row's date.
RowList RecentlyActive(const Dataset& dataset, RowList rows);

// On those labelled rows. `risks` is the model's, by row of the table, or empty if there is none.
Baselines MeasureBaselines(const Dataset& dataset, const RowList& rows,
                           const std::vector<double>& risks, const Context& context);

// Puts the baseline of that name, calibrated, in the place of the whole model and of its risks.
void AdoptBaseline(const Dataset& dataset, const std::string& name, CrossValidation& validation,
                   const Context& context);

}  // namespace churnlab

#pragma once

#include <optional>

#include "churnlab/context.h"
#include "math/graphical/markov_field.h"
#include "models/ledger/ledger.h"
#include "models/privacy/binned_column.h"

namespace churnlab {

struct SurveyedColumn {
  BinnedColumn column;
  // By bin.
  NoisyCounts counts;
};

struct SurveyShares {
  // The most to spend on the column's type, levels and range.
  double schema;
  // For counting its bins.
  double counting;
};

// The most of the budget's thresholds that SurveyColumn may need.
size_t ThresholdsFor(const ColumnPlan& plan);

// Pays for what is not declared about a column, sets its bins in the ledger, and counts them.
// Gives nothing if noise hides all its values.
std::optional<SurveyedColumn> SurveyColumn(Ledger& ledger, const ColumnPlan& plan,
                                           const PrivacyOptions& options, SurveyShares shares,
                                           Context& context);

}  // namespace churnlab

#pragma once

#include "analysis/screening/screening.h"

namespace churnlab {

// Moves a panel's date features as Dataset describes, and otherwise blanks those that cannot
// have been known on `as_of`. Returns whether it changed any.
bool AlignDates(Dataset& dataset, std::optional<double> as_of, Context& context);

// Sets `dating`, once the features are settled. It comes after AlignDates.
void SetDating(Dataset& dataset, std::optional<double> as_of, Context& context);

}  // namespace churnlab

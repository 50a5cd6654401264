#pragma once

#include "analysis/screening/screening.h"

namespace churnlab {

// In a panel, moves each row's date features on as if its period were the latest. Otherwise blanks
// past events dated after `as_of` (seconds since 1970). Returns whether it changed any.
bool AlignDates(Dataset& dataset, std::optional<double> as_of, Context& context);

// Sets `dataset.as_of.dating`, once the features are settled. It comes after AlignDates.
void SetDating(Dataset& dataset, std::optional<double> as_of, Context& context);

}  // namespace churnlab

#pragma once

#include "screening/screening.h"

namespace churnlab {

// Moves a panel's date features as ScreenedTable describes, and otherwise blanks those that cannot
// have been known on `as_of`. Returns whether it changed any.
bool AlignDates(ScreenedTable& screened, std::optional<double> as_of, Context& context);

// Sets `dating`, once the features are settled. It comes after AlignDates.
void SetDating(ScreenedTable& screened, std::optional<double> as_of, Context& context);

}  // namespace churnlab

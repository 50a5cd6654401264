#pragma once

#include <optional>

#include "churnlab/table.h"

namespace churnlab {

// The rough range of a number or date column, too coarse to reveal a rare value. Nothing if the
// column has too few values.
std::optional<UsualValues> FindUsualValues(const Column& column);

// By how many powers of ten a number's size lies outside the usual ones.
double Misfit(const UsualValues& usual, double number);

// From 1, for a date in seconds since 1970.
int DayOfMonth(double seconds);

}  // namespace churnlab

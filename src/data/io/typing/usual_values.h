#pragma once

#include <optional>

#include "churnlab/table.h"

namespace churnlab {

// Nothing if the column has too few values. No value that only a few rows have shows in the result.
std::optional<UsualValues> FindUsualValues(const Column& column);

// By how many powers of ten a number's size lies outside the usual ones.
double Misfit(const UsualValues& usual, double number);

// Of a date given as seconds since 1970.
int DayOfMonth(double seconds);

}  // namespace churnlab

#pragma once

#include "data/dataset/horizon.h"

namespace churnlab {

// Model files hold the numbers: append, and never renumber.
enum class TimeUnit { kUnknown, kDay, kWeek, kMonth, kQuarter, kYear };

// On average; NaN if it is unknown.
double DaysIn(TimeUnit unit);
// Such as "month", and "period" if it is unknown.
std::string UnitName(TimeUnit unit);
// Reads the option, such as "months". Empty text is the unknown unit.
TimeUnit ParseUnit(const std::string& text);
// The one that is within about a fifth of so many days, if any.
TimeUnit UnitNear(double days);

// By the calendar for months and longer, so that an anniversary is a whole number.
double UnitsBetween(Day from, Day to, TimeUnit unit);
double UnitsIn(const Horizon& horizon, TimeUnit unit);
// Months since the year 0.
int MonthOf(Day day);

}  // namespace churnlab

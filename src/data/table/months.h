#pragma once

#include <chrono>

// Calendar months between times, which are seconds since 1970.
namespace churnlab {

// The day on which a time falls, or the nearest in the calendar.
std::chrono::year_month_day DateAt(double seconds);

// The same day and time so many months on, or the last day of a month that is too short. NaN if
// either is, or far outside the calendar.
double AddMonths(double seconds, double months);
// By their months alone: 1 from 31 January to 1 February.
double CalendarMonthsBetween(double from, double to);
// The most months that AddMonths can add to `from` without passing `to`.
double WholeMonthsBetween(double from, double to);

}  // namespace churnlab

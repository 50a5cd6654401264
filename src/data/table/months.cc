#include "data/table/months.h"

#include <cmath>

#include "data/table/cell_format.h"

namespace churnlab {

std::chrono::year_month_day DateAt(double seconds) {
  return std::chrono::sys_days(
      std::chrono::days(static_cast<int>(std::floor(WithinCalendar(seconds) / kSecondsPerDay))));
}

double AddMonths(double seconds, double months) {
  constexpr double kMostMonths = 120'000;
  if (std::isnan(seconds) || !(std::abs(months) < kMostMonths)) return NAN;
  const std::chrono::year_month_day from = DateAt(seconds);
  std::chrono::year_month_day to = from + std::chrono::months(std::lround(months));
  if (!to.ok()) to = to.year() / to.month() / std::chrono::last;
  return seconds - SecondsAt(from) + SecondsAt(to);
}

double CalendarMonthsBetween(double from, double to) {
  if (std::isnan(from) || std::isnan(to)) return NAN;
  const std::chrono::year_month_day a = DateAt(from);
  const std::chrono::year_month_day b = DateAt(to);
  return static_cast<double>((b.year() / b.month() - a.year() / a.month()).count());
}

double WholeMonthsBetween(double from, double to) {
  const double months = CalendarMonthsBetween(from, to);
  return AddMonths(from, months) > to ? months - 1 : months;
}

}  // namespace churnlab

#include "data/dataset/time_unit.h"

#include <array>

#include "base/text.h"

namespace churnlab {
namespace {

constexpr double kDaysInAMonth = 365.25 / 12;
constexpr std::array<std::pair<const char*, double>, 6> kUnits = {{{"period", NAN},
                                                                   {"day", 1},
                                                                   {"week", 7},
                                                                   {"month", kDaysInAMonth},
                                                                   {"quarter", 3 * kDaysInAMonth},
                                                                   {"year", 12 * kDaysInAMonth}}};

std::chrono::year_month_day DateOn(Day day) {
  return std::chrono::sys_days(std::chrono::days(day));
}

}  // namespace

double DaysIn(TimeUnit unit) { return kUnits.at(static_cast<size_t>(unit)).second; }

std::string UnitName(TimeUnit unit) { return kUnits.at(static_cast<size_t>(unit)).first; }

TimeUnit ParseUnit(const std::string& text) {
  if (text.empty()) return TimeUnit::kUnknown;
  std::vector<std::string> names;
  for (const auto& [name, days] : std::span(kUnits).subspan(1))
    names.push_back(name + std::string("s"));
  RequireChoice("tenure-unit", text, names);
  return static_cast<TimeUnit>(1 + (std::ranges::find(names, text) - names.begin()));
}

TimeUnit UnitNear(double days) {
  for (size_t i = 1; i < kUnits.size(); ++i) {
    if (std::abs(days / kUnits.at(i).second - 1) < 0.2) return static_cast<TimeUnit>(i);
  }
  return TimeUnit::kUnknown;
}

int MonthOf(Day day) {
  const std::chrono::year_month_day date = DateOn(day);
  return 12 * static_cast<int>(date.year()) + static_cast<int>(unsigned{date.month()}) - 1;
}

double UnitsBetween(Day from, Day to, TimeUnit unit) {
  if (unit < TimeUnit::kMonth) return (to - from) / DaysIn(unit);
  constexpr double kLongestMonth = 31;
  const double first = unsigned{DateOn(from).day()};
  const double last = unsigned{DateOn(to).day()};
  // A month's last day is the anniversary of any later one, and of another month's last.
  const bool is_anniversary = StartsMonth(to + 1) && (first > last || StartsMonth(from + 1));
  const double months =
      MonthOf(to) - MonthOf(from) + (is_anniversary ? 0 : (last - first) / kLongestMonth);
  return months / std::round(DaysIn(unit) / kDaysInAMonth);
}

double UnitsIn(const Horizon& horizon, TimeUnit unit) {
  return horizon.count * (horizon.months ? kDaysInAMonth : 1) / DaysIn(unit);
}

}  // namespace churnlab

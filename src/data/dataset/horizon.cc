#include "data/dataset/horizon.h"

#include <charconv>
#include <chrono>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

std::chrono::year_month_day CivilDate(Day day) {
  return std::chrono::sys_days(std::chrono::days(day));
}

Day DayNumber(std::chrono::sys_days day) {
  return static_cast<Day>(day.time_since_epoch().count());
}

}  // namespace

bool StartsMonth(Day day) { return CivilDate(day).day() == std::chrono::day(1); }

Day EndOfMonth(Day day) {
  const std::chrono::year_month_day date = CivilDate(day);
  return DayNumber(date.year() / date.month() / std::chrono::last);
}

Horizon Horizon::Parse(const std::string& text) {
  const std::string folded = Fold(Trim(text));
  std::string_view unit = folded;
  const std::string_view digits = TakeWhile(unit, IsDigit);
  unit = Trim(unit);
  int count = 0;
  if (digits.size() < 5) std::from_chars(digits.begin(), digits.end(), count);
  Horizon horizon;
  if (IsOneOf(unit, {"d", "day", "days"})) horizon = {count, false};
  if (IsOneOf(unit, {"w", "week", "weeks"})) horizon = {7 * count, false};
  if (IsOneOf(unit, {"m", "month", "months"})) horizon = {count, true};
  if (IsOneOf(unit, {"y", "year", "years"})) horizon = {12 * count, true};
  if (horizon.count > 0 && horizon.Days() <= kMostDays) return horizon;
  Fail("[[horizon]] takes days, weeks or months, up to ten years, such as 90d, 12w or 3m, not {}.",
       Quote(text));
}

int Horizon::Days() const {
  return months ? static_cast<int>(std::lround(count * 365.25 / 12)) : count;
}

Day Horizon::Before(Day day, int times) const {
  if (!months) return day - times * count;
  const std::chrono::year_month_day date = CivilDate(day);
  const auto month = date.year() / date.month() - std::chrono::months(times * count);
  const Day last = DayNumber(month / std::chrono::last);
  return day == EndOfMonth(day) ? last : std::min(last, DayNumber(month / date.day()));
}

std::string Horizon::Words() const { return Counted(count, months ? "month" : "day"); }

}  // namespace churnlab

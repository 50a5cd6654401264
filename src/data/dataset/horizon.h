#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "data/table/cell_format.h"

namespace churnlab {

// Days since 1970. To be dated on a day is to be known by its end.
using Day = int32_t;
// Before and after every real day.
inline constexpr Day kAlways = std::numeric_limits<Day>::min() / 2;
inline constexpr Day kNeverDay = std::numeric_limits<Day>::max() / 2;

// kNeverDay for a blank.
inline Day DayAt(double seconds) {
  return std::isnan(seconds) ? kNeverDay : static_cast<Day>(std::floor(seconds / kSecondsPerDay));
}
inline std::string FormatDay(Day day) { return FormatIsoDate(day * kSecondsPerDay); }
bool StartsMonth(Day day);
Day EndOfMonth(Day day);

// How far ahead churn is predicted: so many days, or calendar months.
struct Horizon {
  static constexpr int kMostDays = 3660;

  // Reads 90d, 12w, 3m or 1y, and refuses anything else.
  static Horizon Parse(const std::string& text);

  // For months, the average.
  [[nodiscard]] int Days() const;
  // So many horizons earlier. The end of a month stays the end of a month.
  [[nodiscard]] Day Before(Day day, int times) const;
  // Such as "90 days".
  [[nodiscard]] std::string Words() const;

  int count = 0;
  bool months = false;
};

}  // namespace churnlab

#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "churnlab/table.h"

// Numbers and dates as text, and back. Dates are seconds since 1970.
namespace churnlab {

inline constexpr double kSecondsPerDay = 86400;

// The start of that day.
inline double SecondsAt(std::chrono::sys_days day) {
  return static_cast<double>(day.time_since_epoch().count()) * kSecondsPerDay;
}

// The nearest time within the years 1 to 9999.
inline double WithinCalendar(double seconds) {
  return std::clamp(seconds, -62135596800.0, 253402300799.0);
}

inline constexpr std::array<std::string_view, 12> kMonthNames = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

inline constexpr std::array<std::string_view, 7> kWeekdayNames = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

// With exactly `padded_decimals` decimals or, if that is 0, the shortest text that reads back as
// `value`.
std::string FormatNumber(double value, int padded_decimals = 0);

// The pattern is strftime's %Y %y %m %d %b %B %a %A %H %I %M %S %p, in English. After the %, "-"
// drops a leading zero and "^" gives capitals. %3f is a second's fraction, to that many digits.
std::string FormatDate(double seconds, std::string_view pattern);

// 2023-01-31, followed by the time unless it is midnight.
std::string FormatIsoDate(double seconds);

// A number or a date, in its column's form.
std::string FormatValue(const ColumnSpec& spec, double value);

// The date that FormatDate writes as exactly this text.
std::optional<double> ParseWrittenDate(const std::string& text, const std::string& pattern);

// A number with a decimal point, or an ISO date, as a user types one into a command.
std::optional<double> ParseValue(std::string text, bool date);

// A column with more decimals than this is never rounded: scaling by them is itself inexact.
inline constexpr int kMostRoundedDecimals = 22;

// The nearest value that the column's form can write exactly.
double RoundToWrittenForm(const ColumnSpec& spec, double value);

}  // namespace churnlab

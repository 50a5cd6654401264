#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "churnlab/table.h"

namespace churnlab {

// A date as written, before anything says which of 01/02/03 is the day. It points into its text.
struct WrittenDate {
  struct Field {
    int value = 0;
    // The digits, or the month's name.
    std::string_view text;
    // What comes between it and the next field, or the time.
    std::string_view separator;
    bool month_name = false;
    // The name is not English.
    bool foreign = false;
    // As in 2nd, which only a day can be.
    bool ordinal = false;
  };

  std::array<Field, 3> fields{};
  size_t count = 0;
  double seconds_of_day = 0;
  // The pattern's parts before and after the fields; empty if there are none.
  std::string weekday_pattern;
  std::string time_pattern;
  std::string_view hour_text;
};

// Recognises 2023-01-31, 31/01/2023, 1/31/23, 31 Jan 2023, January 31, 2023, 31JAN2023,
// 2023年1月31日, 20230131 and months such as 2023-01, with or without a weekday and a time. Names
// may be in any language of calendar_names.h. A time zone is kept in the pattern and otherwise
// ignored.
std::optional<WrittenDate> ScanDate(std::string_view text);

// Seconds since 1970, if the date exists when read in that order. A date that shows its own order
// ignores `order`. Two-digit years are 1940 to 2039, which suits both births and contracts.
std::optional<double> ResolveDate(const WrittenDate& date, DateOrder order);

// A spreadsheet counts days from 1900, or from 1904. This many is the year 1927.
inline constexpr double kEarliestDayCount = 10'000;
// Such a count, as seconds since 1970.
double DateOfDayCount(double days, bool from_1904 = false);

// Seconds since 1970 for a date that has lost its format: a count of a spreadsheet's days, or of
// seconds or milliseconds since 1970. Up to the year 2100 their sizes tell them apart.
std::optional<double> DateOfCount(double count);

// What a whole column shows about its form, where one cell may not: 12/11 does not show whether
// numbers are zero-padded ("bare" if not), nor May whether month names are shortened.
struct DateHabits {
  bool bare_day = false;
  bool bare_month = false;
  bool bare_hour = false;
  bool long_month = false;
  bool foreign = false;

  void Observe(const WrittenDate& date, DateOrder order);
};

// The pattern for FormatDate that writes dates as this one is written. Dates with names
// that are not English are written as 2023-01-31.
std::string DatePattern(const WrittenDate& date, DateOrder order, const DateHabits& habits);

}  // namespace churnlab

#pragma once

#include "data/io/formats/readers.h"

namespace churnlab {

// Turns a number that SPSS, Stata or SAS stored into seconds since 1970.
struct Calendar {
  double epoch = 0;  // In seconds since 1970.
  double seconds_per_unit = 0;
  // Stata also counts weeks, months, quarters and half years from 1960.
  int units_per_year = 0;

  [[nodiscard]] double ToSeconds(double value) const;
};

// Nothing if the variable's display format is not one of dates.
std::optional<Calendar> CalendarOf(StatFormat file, std::string_view format);

// "SEX6" gives "SEX". A SAS table names a format with its width, and a label catalogue without.
inline std::string_view WithoutSasWidth(std::string_view format) {
  return format.substr(0, format.find_last_not_of("0123456789.") + 1);
}

}  // namespace churnlab

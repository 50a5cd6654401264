#pragma once

#include "data/io/formats/readers.h"

namespace churnlab {

// Turns a number that SPSS, Stata or SAS stored into seconds since 1970.
struct Calendar {
  double epoch = 0;
  double seconds_per_unit = 0;
  // Stata also counts weeks, months, quarters and half years from 1960.
  int units_per_year = 0;

  [[nodiscard]] double ToSeconds(double value) const;
};

// Nothing if the variable's display format is not one of dates.
std::optional<Calendar> CalendarOf(StatFormat file, std::string_view format);

}  // namespace churnlab

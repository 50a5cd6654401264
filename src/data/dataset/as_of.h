#pragma once

#include <map>
#include <optional>

#include "data/table/columns.h"

// The as-of date is the day on which a row was true. Dates are seconds since 1970.
namespace churnlab {

// Reads the as-of option, an ISO date. Nothing if the text is empty; other text is refused.
std::optional<double> ParseAsOf(const std::string& text);

// Finds the latest day among the dates added to it, leaving out those that mean "never".
class LatestDay {
 public:
  void Add(const Column& dates);
  // Its start. Up to 1% of the dates are ignored as errors if they lie over a year past the rest.
  [[nodiscard]] std::optional<double> Get() const;

 private:
  // The latest few days, and how many dates fall on each.
  std::map<double, size_t, std::greater<>> latest_;
  size_t dates_ = 0;
};

// Such as 9999-12-31 and 1900-01-01, which systems write for "never".
bool IsNever(double date);

// When a period starts, if it is a date, a year such as 2023, or a month such as 202301.
std::optional<double> StartOfPeriod(const Column& periods, size_t row);

// A number that is higher for a later period, and lowest for a blank. Periods in text, such as
// 2023-Q1, are in the order of their digits.
double PeriodAt(const Column& periods, size_t row);

// Whether the column's values, as DistinctValues numbers them, are in the order of time.
bool IsInTimeOrder(const Column& column);

// Adds `sign` times `shifts` (seconds, by row) to every date feature.
void ShiftDates(Table& table, std::span<const double> shifts, double sign = 1);

}  // namespace churnlab

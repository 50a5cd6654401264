#pragma once

#include <map>
#include <optional>

#include "data/table/columns.h"

// The as-of date is the day on which a row was true. Dates are seconds since 1970.
namespace churnlab {

// Of --as-of. Nothing if the text is empty.
std::optional<double> ParseAsOf(const std::string& text);

// The latest day among the dates of some columns, a batch at a time.
class LatestDay {
 public:
  void Add(const Column& dates);
  // A few dates that lie over a year beyond the others are taken for slips, and passed over.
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

// Whether the column's values, as DistinctValues numbers them, are in the order of time.
bool IsInTimeOrder(const Column& column);

// Moves each date feature on by its row's `shifts`, times `sign`.
void ShiftDates(Table& table, std::span<const double> shifts, double sign = 1);

}  // namespace churnlab

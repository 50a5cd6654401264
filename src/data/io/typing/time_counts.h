#pragma once

#include <optional>
#include <span>

#include "data/io/typing/raw_column.h"
#include "data/table/column_name.h"

// Durations that are written as text, and dates that are written as numbers. `saved` is the
// column's spec at training, or null.
namespace churnlab {

// Whether the column holds durations. Times of day, and a few levels such as "30 days", are not.
bool AreDurations(std::span<const Entry> entries);

// The seconds in the unit to read durations in: 1 if they were stored as such, else a day. For a
// model, whichever fits the sizes seen at training.
double DurationUnit(std::span<const Entry> entries, const ColumnSpec* saved);

// Whether each number is a date by DateOfCount, and either the name says so or all are whole
// seconds given in milliseconds, as pandas writes them.
bool AreCountedDates(std::span<const Entry> entries, const ColumnName& name);

// The date that DateOfCount gives, if it is within 20 years of those seen at training. SAS, Stata
// and R count days from other years, which would pass for a spreadsheet's count of long ago.
std::optional<double> CountedDate(std::string_view text, const ColumnSpec* saved);

}  // namespace churnlab

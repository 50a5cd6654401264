#pragma once

#include <optional>
#include <span>

#include "data/io/typing/raw_column.h"
#include "data/table/column_name.h"

// Durations that are written as text, and dates that are written as numbers. `saved` is the
// column's spec at training, or null.
namespace churnlab {

// Times of day do not count, and nor do a few terms such as "30 days".
bool AreDurations(std::span<const Entry> entries);

// In seconds. Spreadsheets count days and databases seconds; a model keeps the unit that it saw.
double DurationUnit(std::span<const Entry> entries, const ColumnSpec* saved);

// Whether each number is a date by DateOfCount, and either the name says so or all are whole
// seconds given in milliseconds, as pandas writes them.
bool AreCountedDates(std::span<const Entry> entries, const ColumnName& name);

// SAS, Stata and R count days from other years, which would pass for a spreadsheet's count of long
// ago. So the date must come near those of training.
std::optional<double> CountedDate(std::string_view text, const ColumnSpec* saved);

}  // namespace churnlab

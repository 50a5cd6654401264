#pragma once

#include <optional>
#include <span>

#include "data/io/formats/record.h"

// Recognises what people put around a table: titles, totals and notes.
namespace churnlab {

// Which of a file's first records holds the column names. Nothing if all are blank.
std::optional<size_t> FindHeader(std::span<const Record> records);

// Whether the first two records have a date, or a count of seconds, in one column.
bool StartsWithData(std::span<const Record> records);

// The column names, if these two rows form one header: the upper names groups of columns, or
// columns that the lower leaves blank. A group's name is added only where names would repeat.
std::optional<std::vector<std::string>> JoinHeaderRows(const Record& upper, const Record& lower,
                                                       std::span<const Record> below);

// A second header line, such as ",months,(EUR)": words above columns of values, and no others. Or
// a rule of dashes.
bool IsUnitsRow(const Record& record, std::span<const Record> below);

// That of the first cell that has text; empty if none has.
std::string_view FirstText(std::span<const Cell> cells);
bool IsTotalsLabel(std::string_view text);

// A label such as "Total", and nothing else but numbers.
bool IsTotalsRow(std::span<const Cell> cells);

// A line such as psql, MySQL and Markdown draw between pipes.
bool IsDrawnRule(std::span<const Cell> cells);

// One cell of prose, such as "Source: CRM" or "(60 rows)".
bool IsNote(std::span<const Cell> cells);

// Whether the text is a number in any notation, or a date.
bool IsValue(std::string_view text);
size_t CountValues(const Record& record);
inline bool HasValue(const Record& record) { return std::ranges::any_of(record.texts, IsValue); }

}  // namespace churnlab

#pragma once

#include "data/events/event_log.h"
#include "data/io/rows.h"

namespace churnlab {

// One input, read.
struct Source {
  SourceLayout layout;
  EventLog log;
  // All of a customer table or a panel; of a log, only the columns' names and types.
  Table table;
};

// Says what the source is from its first rows, or gives nothing to see more. It is asked again
// with the `whole` table unless it finds a log, and must then answer.
using LayoutChooser = std::function<std::optional<SourceLayout>(const Table& rows, bool whole)>;

// Reads the source once. Of a log it keeps only the columns that the layout names, in 25 to 45
// bytes an event. The layout's `columns` are how an earlier log was written, and get this one's.
Source ReadSource(const RowReader& read, const std::string& location, ReadOptions options,
                  const LayoutChooser& choose, std::optional<Day> as_of, Context& context);

}  // namespace churnlab

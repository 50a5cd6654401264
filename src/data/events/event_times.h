#pragma once

#include <optional>

#include "data/dataset/horizon.h"
#include "data/events/text_index.h"
#include "data/io/rows.h"

namespace churnlab {

// Seconds since 1970, for a time kept as a number: 20230131, 202301, a spreadsheet's days, or
// seconds, milliseconds, microseconds or nanoseconds since 1970.
std::optional<double> TimeOfNumber(double number);

// Reads a log's time column as it streams by, at five bytes a row. Each different date is kept
// once, and parsed at the end, when the whole column can show the order of day and month.
class EventTimes {
 public:
  // Returns the millisecond of the day, by which to tell repeated rows.
  int64_t Add(const Cell& cell, size_t position);

  // By row; kNeverDay where the cell is no time. If the times have several UTC offsets, the days
  // are those of UTC. `spec` names the column, and is given its notation.
  std::vector<Day> Finish(const Origin& origin, const ReadOptions& options, ColumnSpec& spec,
                          Context& context);

 private:
  void AddDate(std::string_view date, size_t position);
  int64_t AddWithClock(std::string_view text, size_t position);

  TextIndex dates_;
  std::vector<size_t> first_positions_;
  // By row: a day, or kNeverDay plus one plus the date's number; and the days to add for UTC.
  std::vector<Day> days_;
  std::vector<int8_t> to_utc_;
  std::optional<int> offset_;
  bool mixed_offsets_ = false;
};

}  // namespace churnlab

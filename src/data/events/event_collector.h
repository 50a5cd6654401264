#pragma once

#include "data/events/event_log.h"
#include "data/events/event_times.h"

namespace churnlab {

// Keeps what a layout needs of each row that streams by.
class EventCollector {
 public:
  // `typed` has the columns of the first rows, which show how numbers are written.
  EventCollector(const Header& header, const SourceLayout& layout, const Table& typed,
                 const ReadOptions& options);

  void Add(std::span<const Cell> cells, size_t position);
  // Gives the layout's `columns` the notation of its time.
  UnsortedLog Finish(SourceLayout& layout, Context& context);

 private:
  struct NumberColumn {
    size_t index;
    char mark;
    size_t unread = 0;
  };

  [[nodiscard]] bool IsMissing(std::string_view text) const;
  // The cell as text. It lasts until the next call.
  std::string_view TextOf(const Cell& cell);
  double NumberIn(std::span<const Cell> cells, NumberColumn& column);
  uint8_t KindIn(const Cell& cell);

  const Header& header_;
  const ReadOptions& options_;
  size_t id_;
  std::optional<size_t> time_, order_, kind_;
  // By place in EventLog::values, and then the quantity. Unset where there is none.
  std::vector<std::optional<NumberColumn>> numbers_;

  UnsortedLog events_;
  TextIndex ids_;
  EventTimes times_;
  // Each spelling of a kind, its kind, and the kinds' keys.
  TextIndex spellings_;
  std::vector<uint8_t> kind_of_spelling_;
  TextIndex kind_keys_;
  std::string text_;
};

}  // namespace churnlab

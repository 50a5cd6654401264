#pragma once

#include <optional>

#include "churnlab/context.h"
#include "data/dataset/log_recipe.h"

namespace churnlab {

// One source's rows, by customer and then by day. A table's rows are all dated kAlways.
struct EventLog {
  static constexpr uint8_t kNoKind = 255;

  [[nodiscard]] bool IsRefund(size_t event) const { return refunds && values[0][event] < 0; }

  std::string name{};
  // Customer c has the events from starts[c] up to starts[c + 1], which may be none.
  std::vector<std::string> ids{};
  std::vector<uint32_t> starts{};

  // These are by event, or empty if the source has no such thing.
  std::vector<Day> days{};
  // The amount, and then each measure. NaN where blank.
  std::vector<std::vector<double>> values{};
  // Places in `kind_names`.
  std::vector<uint8_t> kinds{};
  // Whether it is a further line of the order before it.
  std::vector<bool> continues{};
  // For a table or a panel: the event's row.
  std::vector<uint32_t> rows{};

  std::vector<std::string> kind_names{};
  // As in SourceLayout.
  bool refunds = false;
};

// A log in the order of its file, with no `starts` or `continues` yet.
struct UnsortedLog {
  EventLog log;
  // By event: its place in `ids`, and a hash of its other cells.
  std::vector<uint32_t> customers{};
  std::vector<uint64_t> hashes{};
  // Whether the upper half of each hash is that of an order's number.
  bool has_orders = false;
  bool keeps_rows = false;
};

// Sorts the events. It leaves out, with a warning, repeated rows, guests, and times that are absent
// or far from all others; and in silence, what is after `as_of`. If every event is dated on the
// first of a month, each stands for its whole month, and moves to the last day.
EventLog SortLog(UnsortedLog events, std::optional<Day> as_of, Context& context);

}  // namespace churnlab

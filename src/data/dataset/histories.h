#pragma once

#include <optional>

#include "data/dataset/owners.h"

namespace churnlab {

// The rows of a panel or a log, by customer and in the order of time.
struct Histories {
  // Nothing unless many customers have rows at several times. The time is the column with that
  // role, or else the date that changes most often within a customer. Rows without one are left
  // out.
  static std::optional<Histories> Find(const Table& table, std::span<const size_t> rows,
                                       Owners owners);
  // With a known column. `owners` is by row of the table.
  static Histories Of(const Table& table, size_t time, std::span<const size_t> rows, Owners owners);

  // Whether too few customers to publish have two different cells in the column, blanks included.
  [[nodiscard]] bool IsConstant(const Column& column) const;

  size_t time = 0;
  std::vector<RowList> customers{};
};

}  // namespace churnlab

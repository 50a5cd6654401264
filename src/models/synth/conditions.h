#pragma once

#include "churnlab/options.h"
#include "models/synth/column_values.h"

namespace churnlab {

// What --where asks of one column.
struct RowCondition {
  [[nodiscard]] bool Admits(double value) const {
    return std::isnan(low) ? std::isnan(value) : value >= low && value <= high;
  }

  // Its index among the generated columns.
  size_t column = 0;
  // The ends count, and are as ValuesOf gives them. Both are NaN for a blank.
  double low = kBlank;
  double high = kBlank;
};

// One for each column named. Refuses a column that is not generated, and a value that its column
// cannot hold.
std::vector<RowCondition> ReadConditions(const std::vector<Given>& where, const Schema& schema);

// The rows of a generator's table that meet every condition.
RowList RowsMeeting(std::span<const RowCondition> conditions, const Table& generated);

}  // namespace churnlab

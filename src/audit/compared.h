#pragma once

#include <algorithm>

#include "churnlab/context.h"
#include "table/splits.h"

namespace churnlab {

// Consecutive rows, in a random order: the first few are a fair sample.
struct Part {
  size_t first = 0;
  size_t count = 0;

  [[nodiscard]] size_t end() const { return first + count; }
  [[nodiscard]] Part AtMost(size_t most) const { return {first, std::min(count, most)}; }
  [[nodiscard]] RowList Rows() const;
};

// An audit's three tables, one under another. Its columns are numbers, dates and categories.
struct Compared {
  // The columns of `train` have their roles. The others' are matched to them by name, and their
  // levels by text. `positive` is the target's value for a churner, or empty.
  static Compared Stack(const Table& train, const Table& holdout, const Table& synthetic,
                        const std::string& positive, Context& context);

  Table table;
  // Empty without a positive value.
  Labels labels;
  Part train, holdout, synthetic;
  // By column, whether it is measured as a quantity. A number with few values counts as levels.
  std::vector<bool> continuous;
};

}  // namespace churnlab

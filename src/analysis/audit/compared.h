#pragma once

#include <algorithm>

#include "churnlab/context.h"
#include "data/dataset/owners.h"
#include "data/dataset/splits.h"

namespace churnlab {

// A range of Compared's rows. One row of each customer comes first and then the others, both in a
// random order, so the first few are a fair sample.
struct Part {
  size_t first = 0;
  size_t count = 0;
  size_t customers = 0;

  [[nodiscard]] size_t end() const { return first + count; }
  [[nodiscard]] Part AtMost(size_t most) const {
    return {first, std::min(count, most), std::min(customers, most)};
  }
  [[nodiscard]] Part OneRowEach() const { return AtMost(customers); }
  [[nodiscard]] RowList Rows() const;
};

// Rows, and by row a number for the customer whose it is.
struct OwnedRows {
  Table table;
  RowList owners;
};

// An audit's three tables, one under another. Its columns are numbers, dates and categories.
struct Compared {
  // The columns of `train` have their roles. The others' are matched to them by name, and their
  // levels by text. `positive` is the target's value for a churner, or empty.
  static Compared Stack(const OwnedRows& train, const OwnedRows& holdout,
                        const OwnedRows& synthetic, const std::string& positive, Context& context);

  // By distinct value of a column, how many training customers have it.
  [[nodiscard]] std::vector<HolderCount> TrainingHolders(size_t column) const;

  Table table;
  // By row; empty without a positive value.
  Labels labels;
  Part train, holdout, synthetic;
  // By column, whether it is measured as a quantity. A number with few values counts as levels.
  std::vector<bool> continuous;
  // By column.
  std::vector<DistinctValues> values;
  // By row, a number for its customer. No two parts share a number.
  RowList owners;
  // By row, its place in the three tables as they were given.
  RowList places;
};

}  // namespace churnlab

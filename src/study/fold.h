#pragma once

#include "table/splits.h"

namespace churnlab {

struct Customers {
  const Table& table;
  const Labels& labels;
  const Groups& groups;
  const Groups& owners;
};

// The real rows that one model may learn from.
struct TrainingFold {
  // `rows` are labelled, and rise. Refuses too few.
  TrainingFold(const Customers& source, const RowList& rows, uint64_t seed, bool refits = true);

  [[nodiscard]] Labels InnerLabels() const { return Take(customers.labels, inner.held_out); }

  Customers customers;
  // Generators and first fits learn from `train`. `held_out`, a fifth of the customers, chooses
  // settings, weights and strategies, and calibrates.
  Split inner;
  // What the final fit may use: both sides or, if it does not refit, `train` alone.
  RowList final_rows;
};

}  // namespace churnlab

#pragma once

#include "data/dataset/dataset.h"

namespace churnlab {

// The real rows that one model may learn from.
struct TrainingFold {
  // `rows` are labelled, and in rising order. Refuses too few customers to hold some out.
  TrainingFold(const Dataset& source, const RowList& rows, uint64_t seed, bool refits = true);

  [[nodiscard]] Labels InnerLabels() const { return Take(dataset.outcome.labels, inner.held_out); }

  const Dataset& dataset;
  // Generators and first fits learn from `train`. `held_out`, a fifth of the customers, chooses
  // settings, weights and strategies, and calibrates.
  Split inner;
  // What the final fit may use: both sides or, if it does not refit, `train` alone.
  RowList final_rows;
};

}  // namespace churnlab

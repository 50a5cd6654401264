#pragma once

#include <string>
#include <vector>

#include "data/dataset/dataset.h"

namespace churnlab {

// Which models to fit so that every row is scored by one that never saw its customer. A row is
// trained and tested on as many times as its weight says.
struct ValidationPlan {
  // Each row is held out once, whether or not it has a label. Only labelled rows train.
  std::vector<Split> splits;
  // The rows on which the metrics are measured.
  RowList tested;
  // With a time column, the first tested period. The splits then train on earlier ones alone.
  std::string tested_from;
};

// Five folds; each `deal` gives another shuffle. Refuses too few customers who left, or who stayed.
ValidationPlan PlanValidation(const Dataset& dataset, uint64_t seed, uint32_t deal = 0);

}  // namespace churnlab

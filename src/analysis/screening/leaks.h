#pragma once

#include <optional>
#include <string>

#include "data/dataset/splits.h"

namespace churnlab {

struct Suspicion {
  // Strong enough to set the column aside, and not only to warn of it.
  bool is_leak;
  // Completes "..., because".
  std::string evidence;
  // Its AUC alone, if that is the evidence; else 1.
  double auc = 1;
};

// Asks whether one column tells too much about the target, as one does that is filled in after the
// customer has left. `folds` hold the labelled rows.
std::optional<Suspicion> FindLeak(const Column& column, const DistinctValues& values,
                                  const Labels& labels, const std::vector<RowList>& folds);

// Asks the same of a date plus a number of days, weeks, months or years. The date is to blame,
// since the length of a stay can be worked out from other columns too.
std::optional<Suspicion> FindEndDateLeak(const Column& start, const Column& duration,
                                         const Labels& labels, const std::vector<RowList>& folds);

}  // namespace churnlab

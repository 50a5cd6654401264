#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

struct ComparedHistories {
  std::vector<HistoryAudit::Figure> figures;
  // A row for each customer: how many rows they have, their first and last time, each number's
  // mean and range, and each category's last level and number of changes.
  Compared summaries;
};

// Nothing unless the training and the synthetic rows are both histories.
std::optional<ComparedHistories> CompareHistories(const Compared& compared, Context& context);

}  // namespace churnlab

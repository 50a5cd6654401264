#pragma once

#include "models/predict/churn_model.h"

namespace churnlab {

const ColumnSpec& TargetOf(const Schema& schema);

struct Outcomes {
  // All unknown if the batch lacks the target.
  Labels labels;
  // Values that the target did not have at training. Their rows are unlabelled.
  std::vector<std::string> strange;
};

Outcomes ReadOutcomes(const Table& batch, const ChurnModel::Parts& model);

}  // namespace churnlab

#pragma once

#include "models/predict/churn_model.h"

namespace churnlab {

// The schema must have a target.
const ColumnSpec& TargetOf(const Schema& schema);

struct Outcomes {
  // By row; all unknown if the batch lacks the target.
  Labels labels;
  // Values that the target did not have at training. Their rows are unlabelled.
  std::vector<std::string> strange;
};

// Reads who left from the batch's target column, by the meaning that it had at training.
// `level_labels` and `exit_dates` are as in Outcome.
Outcomes ReadOutcomes(const Table& batch, const Schema& schema, const Labels& level_labels,
                      bool exit_dates);
inline Outcomes ReadOutcomes(const Table& batch, const ChurnModel::Parts& model) {
  return ReadOutcomes(batch, model.schema, model.level_labels, model.exit_dates);
}

}  // namespace churnlab

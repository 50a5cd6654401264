#pragma once

#include "churn/risk_model.h"
#include "churnlab/jobs.h"

namespace churnlab {

struct ChurnModel::Parts {
  // The features, the target and the identifiers, in the training table's order.
  Schema schema;
  std::string positive;
  // The identifier that the scores carry; empty to number the rows.
  std::string id;
  TrainOptions options;
  RiskModel risk;
  // The risk above which the top tenth of the training rows lay, out of fold.
  double contact_cutoff = 0;
};

// The layout of a scores file. Without an `id`, rows are numbered from `rows_before` + 1.
Table MakeScores(const Column* id, size_t rows_before, std::vector<double> risks,
                 std::vector<double> contacts);

}  // namespace churnlab

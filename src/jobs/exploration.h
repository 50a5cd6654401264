#pragma once

#include "analysis/campaign/list_preview.h"
#include "analysis/screening/screening.h"
#include "churnlab/network.h"
#include "models/bayes/network.h"

namespace churnlab {

struct Exploration {
  // `learnt` is from those customers, and `schema` is what the churn model reads.
  Exploration(const NetworkLearning& learnt, const Dataset& customers, const Schema& schema,
              const AnalyzeOptions& options);

  Network network;
  // The target's state for a customer who left.
  State leaving;
  // By node and state, whether enough customers have it for a page to name it.
  std::vector<std::vector<bool>> is_common;
  // A bit for each of the riskiest segments that `list` can tell.
  uint8_t known_segments = 0;
  bool shows_customers;
  // A personal identifier is not shown.
  bool shows_ids;
  ListPreview list{nullptr};
};

}  // namespace churnlab

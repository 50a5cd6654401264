#pragma once

#include "churnlab/churn_model.h"
#include "data/dataset/dataset.h"
#include "models/predict/profile.h"
#include "models/predict/risk_model.h"

namespace churnlab {

// How a model was trained. Scoring needs only the classifier's name.
struct TrainingRecipe {
  // With the strategy that "auto" chose.
  Trial trial;
  uint64_t seed = 0;
  double stayer_weight = 1;
};

struct ChurnModel::Parts {
  static ChurnModel Wrap(std::shared_ptr<const Parts> parts) {
    return ChurnModel(std::move(parts));
  }

  // The features, the target, the identifier and the time, in the training table's order.
  Schema schema;
  // All that the training table had.
  std::vector<std::string> columns;
  std::string positive;
  // As in Dataset. Format 1 has no dating, and so reads dates by the calendar.
  Labels level_labels;
  bool exit_dates = false;
  bool is_panel = false;
  std::optional<Dating> dating;
  // The column of weights; empty if there is none.
  std::string weight;
  // The identifier that the scores carry; empty to number the rows.
  std::string id;
  // Empty if there is none.
  std::string time;
  // The column of --group; empty if there is none.
  std::string group;
  TrainingRecipe recipe;
  RiskModel risk;
  // The risk above which the top tenth of the training rows lay, out of fold.
  double contact_cutoff = 0;
  Profile profile{};
  Metrics metrics{};
};

}  // namespace churnlab

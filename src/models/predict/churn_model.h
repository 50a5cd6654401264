#pragma once

#include "churnlab/churn_model.h"
#include "data/dataset/dataset.h"
#include "models/predict/profile.h"
#include "models/predict/risk_model.h"
#include "models/predict/uplift_model.h"

namespace churnlab {

// How a model was trained. Scoring needs only the classifier's name.
struct TrainingRecipe {
  // Its strategy is never "auto", but the one that was chosen.
  Trial trial;
  uint64_t seed = 0;
  double stayer_weight = 1;
};

// All that a trained churn model holds, and that its file stores.
struct ChurnModel::Parts {
  static ChurnModel Wrap(std::shared_ptr<const Parts> parts) {
    return ChurnModel(std::move(parts));
  }
  static const Parts& Of(const ChurnModel& model) { return *model.parts_; }

  // The features, the target, the identifier and the time, in the training table's order.
  Schema schema;
  // The name of every column of the training table.
  std::vector<std::string> columns;
  std::string positive;
  // As in Outcome and AsOf. Format 1 has no dating, and so reads dates by the calendar.
  Labels level_labels;
  bool exit_dates = false;
  bool is_panel = false;
  std::optional<Dating> dating;
  // Names of columns, each empty if there is none. The scores carry `id`, or else row numbers.
  std::string weight;
  std::string id;
  std::string time;
  std::string group;
  TrainingRecipe recipe;
  RiskModel risk;
  // The risk above which the top tenth of the training rows lay, out of fold.
  double contact_cutoff = 0;
  Profile profile{};
  Metrics metrics{};
  // Set if it was trained on logs.
  std::shared_ptr<const LogRecipe> logs{};
  // Set if it was trained on a campaign.
  std::shared_ptr<const UpliftModel> uplift{};
};

}  // namespace churnlab

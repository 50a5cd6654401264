#pragma once

#include "models/predict/classifier.h"

namespace churnlab {

// One feature as it was at training, kept for drift checks and for wording reasons.
struct FeatureProfile {
  std::string name{};
  // Of a number or a date.
  double median = 0;
  // Its mean absolute SHAP value, in log-odds.
  double importance = 0;

  // A number's bins are the ranges between `cuts`. A category's are its `common` level codes, and
  // then one for all others. A last bin is for blanks. `counts` has the training rows by bin.
  std::vector<double> cuts{};
  std::vector<int32_t> common{};
  std::vector<double> counts{};
  // How many levels one row alone had, which tells how often to expect new ones (Good, 1953).
  double lone_levels = 0;
  // The SHAP value above which it is a reason: that of the customers who are typical.
  double usual_shap = 0;
  // It grows as time passes, so a shift in it is no drift.
  bool grows = false;

  // Adds a column's rows to `to`, by bin. A new level is among the others.
  void Count(const Column& column, std::vector<double>& to) const;
};

using Profile = std::vector<FeatureProfile>;

// Of the schema's features, in its order.
Profile MakeProfile(const Table& table, const Schema& schema, const Classifier& classifier,
                    const Context& context);
// Takes the medians and the usual SHAP values from those rows alone.
void TakeAsTypical(const Table& rows, const Classifier& classifier, Profile& profile);
void SaveProfile(const Profile& profile, ModelWriter out);
Profile LoadProfile(const ModelReader& in, const Schema& schema);

}  // namespace churnlab

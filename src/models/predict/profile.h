#pragma once

#include "models/predict/classifier.h"

namespace churnlab {

// One feature as it was at training.
struct FeatureProfile {
  std::string name{};
  // Of a number or a date.
  double median = 0;
  // Its mean absolute SHAP value.
  double importance = 0;

  // The bins are the ranges between `cuts`; or each of the `common` levels, and then all others. A
  // last one is for blanks.
  std::vector<double> cuts{};
  std::vector<int32_t> common{};
  std::vector<double> counts{};
  // Levels that one row alone had, which tell how often new ones are to be expected (Good, 1953).
  double lone_levels = 0;

  // Adds a column's rows to the counts of such bins. A new level is among the others.
  void Count(const Column& column, std::vector<double>& to) const;
};

using Profile = std::vector<FeatureProfile>;

// Of the schema's features, in its order.
Profile MakeProfile(const Table& table, const Schema& schema, const Classifier& classifier,
                    const Context& context);
void SaveProfile(const Profile& profile, ModelWriter out);
Profile LoadProfile(const ModelReader& in, const Schema& schema);

}  // namespace churnlab

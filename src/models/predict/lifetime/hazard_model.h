#pragma once

#include <functional>
#include <optional>

#include "churnlab/context.h"
#include "models/predict/forest.h"
#include "models/predict/lifetime/hazard_curve.h"

namespace churnlab {

// What one feature adds to the log of the Cox model's relative risk.
struct CoxEffect {
  std::string column{};
  // A number is held within the range that it had at training.
  double slope = 0, centre = 0, low = 0, high = 0;
  // For a category, by code.
  std::vector<double> levels{};
  double blank = 0;
};

std::vector<double> CoxRisks(const std::vector<CoxEffect>& effects, const Table& table,
                             std::span<const size_t> rows);

// The features, and then the period as one more number.
void AppendInPeriod(const FeatureMatrix& features, size_t row, size_t period, FeatureMatrix& to);
FeatureMatrix WithPeriod(std::vector<int> levels);

// Each customer's hazard of leaving, by tenure: a blend of a Cox model and of boosted trees.
struct HazardModel {
  static constexpr size_t kMostPeriods = 16;
  // No customer's hazard is taken to be further from the baseline's than this, in logs.
  static constexpr double kLargestLogRisk = 10;

  static HazardModel Load(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  // Calls `visit` with each one's place in `rows` and their curve, on the context's threads. The
  // table has the training table's features and level codes.
  void ForEachCurve(const Table& table, std::span<const size_t> rows, const Context& context,
                    const std::function<void(size_t, const HazardCurve&)>& visit) const;

  // As in HazardCurve.
  std::vector<double> knots{};
  bool stepped = false;
  // By knot, the hazard since the one before; and then the rate after the last. They are those of a
  // relative risk of 1 in the Cox model; of all customers; and of endings that are not churn.
  std::vector<double> cox_steps{}, pooled_steps{}, other_steps{};
  std::vector<CoxEffect> cox{};

  // The trees give the log of what multiplies the pooled hazard, in each of a few periods.
  double trees_weight = 0;
  // By step.
  std::vector<int32_t> periods{};
  std::optional<FeatureEncoder> encoder{};
  Forest forest{};
};

}  // namespace churnlab

#pragma once

#include <array>

#include "churnlab/context.h"
#include "data/dataset/dataset.h"

namespace churnlab {

// The level of the test that outcomes are missing as often in each arm.
inline constexpr double kUnevenlyMissing = 0.01;

// An estimate that is a mean over customers.
struct Contrast {
  // The untreated churn rate less the arm's, and the two rates.
  double effect = 0;
  double untreated_rate = 0;
  double arm_rate = 0;
  // Of the effect, and of the log of the ratio of the rates.
  double error = 0;
  double log_ratio_error = 0;
  // The effect's error if the two groups varied alike, which a small group can show no less than.
  double pooled_error = 0;
  // In the two groups.
  std::array<size_t, 2> rows{};
};

// A campaign's customers who have an arm and an outcome, each at a place; and what their columns
// predict of both, by models that never saw them.
class Experiment {
 public:
  static constexpr size_t kFolds = 5;

  // Checks the balance. Refuses groups that do not overlap. The arguments must outlive it.
  Experiment(const Dataset& dataset, const Treatment& treatment, Context& context);

  [[nodiscard]] size_t size() const { return rows.size(); }
  [[nodiscard]] int arm_count() const { return static_cast<int>(risks_.size()); }
  // The places of those who could have been in that arm or untreated, whichever arm they were in.
  [[nodiscard]] const RowList& Comparable(int arm) const { return comparable_[arm]; }
  // The share of the outcome's variance that the columns explain.
  [[nodiscard]] double explained() const { return explained_; }
  // Makes every later comparison one of plain rates. Only for a randomised campaign.
  void ForgetColumns();

  // Doubly robust (Robins, Rotnitzky and Zhao, 1994), with each arm's weights summing to 1.
  [[nodiscard]] Contrast Compare(int arm, const RowList& places) const;
  // The sum over the arm's own comparable customers of their effect times their value, by place.
  [[nodiscard]] Estimate Total(int arm, const std::vector<double>& values) const;
  // A place's own measure of the effect. It is for one in that arm or untreated; and with
  // `among_all`, for anyone.
  [[nodiscard]] double Score(int arm, size_t place, bool among_all = false) const;
  // Of a sum over `places`, from its terms less their expectations, with a customer's rows counted
  // together.
  [[nodiscard]] double ErrorOfSum(const RowList& places,
                                  const std::vector<double>& deviations) const;

  // By place.
  RowList rows;
  std::vector<int8_t> arms;
  Labels left;
  std::vector<uint8_t> folds;
  // Whether some customers have several rows.
  bool clustered = false;
  ExperimentChecks checks;

 private:
  void PredictByLot(const std::vector<double>& predicted);
  void PredictArmsAndOutcomes(const Dataset& dataset, const Treatment& treatment, Context& context);

  Groups customers_;
  // By arm and place: the risk in that arm, and the chance of being in it.
  std::vector<std::vector<double>> risks_, shares_;
  std::vector<RowList> comparable_;
  double explained_ = 0;
};

}  // namespace churnlab

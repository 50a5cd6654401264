#pragma once

#include "churnlab/lifetime_model.h"
#include "churnlab/logs.h"

// When customers leave, and what they are worth.
namespace churnlab {

struct LifetimeOptions {
  StayOptions stays{};
  // What a customer pays each month: a number, or the name of a column. Empty means guess.
  std::string value{};
  // The as-of date is that of RoleOptions.
  ForecastOptions forecast{};
};

// One term of the Cox model.
struct HazardRatio {
  std::string column{};
  // Empty for a number. "(missing)" stands for a blank, and "(others)" for the rarer levels.
  std::string level{};
  std::string against{};
  // For one unit of a number, or for having the level.
  double coefficient = 0;
  double standard_error = 0;
  Estimate ratio{};
  // A round number of units, near a typical difference between customers; and its ratio.
  double step = 1;
  Estimate step_ratio{};
  // Too few left to settle it, so it was pulled towards no effect.
  bool shrunk = false;
};

// On customers whom the models never saw. The baselines are those of the pooled curve.
struct SurvivalMetrics {
  // Some customers of like risk, and the shares of them who stay past `calibration_time`.
  struct Group {
    double predicted;
    Estimate observed;
  };

  size_t customers = 0;
  Metric concordance{}, integrated_brier{};
  // The Brier score is the mean over times up to this.
  double brier_until = 0;
  double calibration_time = 0;
  std::vector<Group> calibration{};
};

struct LifetimeSummary {
  TableSummary table{};
  SurvivalCurves curves{};
  // In the order of the columns.
  std::vector<HazardRatio> cox{};
  double log_likelihood = 0;
  // The share of each customer's hazard that comes from the boosted trees.
  double trees_weight = 0;
  SurvivalMetrics metrics{};
  Forecast forecast{};
  // The mean value within the horizon of the customers at their start.
  std::optional<double> new_customer_value{};
};

// The model as fitted up to `cut`, beside what those customers did afterwards.
struct BuyingTest {
  struct Totals {
    double actual = 0;
    double predicted = 0;
  };
  // The mean purchases afterwards of those with so many repeat purchases before.
  struct Frequency {
    std::string repeats;
    size_t customers;
    Totals purchases;
  };

  std::string cut{};
  int days = 0;
  size_t customers = 0;
  Totals purchases{};
  std::optional<Totals> spend{};
  // The error in one customer's purchases; and that of carrying their past rate on.
  double rmse = 0;
  double past_rate_rmse = 0;
  // Repeat purchases in each run of `tracking_days`, of which `tracked_before` come before the cut.
  int tracking_days = 7;
  size_t tracked_before = 0;
  std::vector<Totals> tracking{};
  std::vector<Frequency> by_frequency{};
};

struct BuyingSummary {
  // BG/NBD's, with time in weeks, and Gamma-Gamma's.
  struct Purchases {
    double r, alpha, a, b;
  };
  struct Spend {
    double p, q, v;
  };

  std::string as_of{};
  // Such as "order".
  std::string event{};
  size_t repeat_buyers = 0;
  Purchases purchases{};
  // Unset if the log has no amounts.
  std::optional<Spend> spend{};
  // Spearman's, of repeat buyers' mean spend with how often they buy.
  double spend_correlation = 0;
  // Unset if the log is too short or too small.
  std::optional<BuyingTest> test{};
  Forecast forecast{};
};

template <typename Summary>
struct Lifetimes {
  LifetimeModel model;
  // As the model scores the customers.
  Table lifetimes;
  Summary summary;
};

// For subscriptions: a table with a tenure, or with dates of joining and leaving; or a panel.
Lifetimes<LifetimeSummary> FitLifetimes(Table table, const RoleOptions& roles,
                                        const LifetimeOptions& options, Context& context);

// For a shop. The horizon is that of `logs`.
Lifetimes<BuyingSummary> FitBuyers(LogOptions logs, const RoleOptions& roles,
                                   std::optional<double> discount_rate, Context& context);
Forecast ScoreBuyers(const LifetimeModel& model, LogOptions logs, const ForecastOptions& options,
                     TableSink& lifetimes, Context& context);

}  // namespace churnlab

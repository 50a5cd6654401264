#pragma once

#include "churnlab/lifetime.h"
#include "data/events/bg_nbd.h"
#include "data/events/history.h"
#include "models/predict/lifetime/lifetime_model.h"

// A shop's customers, who buy when they like and never say that they have left.
namespace churnlab {

// What one customer had bought by some day.
struct Buyer {
  size_t customer;
  BuyingRecord record;
  // Less their share of any refunds: the spend on the first day, or NaN; and the mean on the
  // `spend_days` later ones that have an amount.
  double first_spend = NAN;
  double mean_spend = 0;
  int spend_days = 0;
};

// The log whose amounts are what customers spend, if any.
std::optional<size_t> FindSpending(const History& history);
// Those who had bought by then.
std::vector<Buyer> BuyersOn(const History& history, Day today);

BgNbd FitBuying(const std::vector<Buyer>& buyers);
// Nothing if nobody has spent anything.
std::optional<GammaGamma> FitGammaGamma(const std::vector<Buyer>& buyers);
// Spearman's, among repeat buyers.
double SpendCorrelation(const std::vector<Buyer>& buyers);

struct BuyerForecast {
  // The rows of lifetimes.csv, and their sums.
  Table lifetimes;
  Forecast totals;
  // By customer of the history, their value if they have not stopped; NaN if there is none.
  std::vector<double> values_if_alive;
};
BuyerForecast ForecastBuyers(const LifetimeModel::Parts& model, const History& history, Day today,
                             const ForecastOptions& options, const Context& context);

// Fits on all but the last `days`, or the first half, and compares. Nothing if that is too little.
std::optional<BuyingTest> TestOnLastDays(const History& history, Day today, int days,
                                         const Context& context);

}  // namespace churnlab

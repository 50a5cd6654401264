#pragma once

#include "models/predict/lifetime/lifetime_model.h"

namespace churnlab {

// Refuses times that are not above 0, or too many. Returns them in order, each once.
std::vector<int> CheckedTimes(std::vector<int> at);
// The option, in the clock's unit. Refuses it if that is unknown.
double HorizonIn(const Clock& clock, const std::string& horizon);
// A column of lifetimes.csv, whose cells start as blanks.
Column ForecastColumn(const std::string& name, int decimals, size_t rows);
// Puts the identifier first, and rounds the figures as they are written.
void FinishLifetimes(Column id, Table& lifetimes);

// Makes the rows of lifetimes.csv, and adds them up. `model` must outlive it.
class Forecaster {
 public:
  Forecaster(const LifetimeModel::Parts& model, const ForecastOptions& options);

  // `tenures` and `ended` are by place in `rows`. A tenure is NaN if unknown, and negative
  // for one who has yet to start.
  // `first_row` is the batch's place in its table.
  Table Add(const Table& batch, const RowList& rows, const std::vector<double>& tenures,
            const Labels& ended, size_t first_row, const Context& context);
  // Warns of the customers who have no forecast.
  Forecast Finish(const std::string& table, Context& context);

  static constexpr const char* kValue = "lifetime_value";

 private:
  [[nodiscard]] std::vector<double> Payments(const Table& batch, const RowList& rows) const;

  const SubscriptionModel& model_;
  double horizon_;
  std::vector<int> at_;
  double discount_;

  Forecast totals_;
  size_t unknown_ = 0;
  size_t unvalued_ = 0;
  // These are sums of weights.
  double current_ = 0;
  double valued_ = 0;
  double periods_ = 0;
  double past_the_data_ = 0;
};

}  // namespace churnlab

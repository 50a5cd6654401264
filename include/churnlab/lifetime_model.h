#pragma once

#include <memory>

#include "churnlab/results.h"

namespace churnlab {

struct ForecastOptions {
  // Such as 36m: how far ahead to count. Empty means the model's.
  std::string horizon{};
  // For a year. Unset means the model's, which is 0.1 unless it was fitted with another.
  std::optional<double> discount_rate{};
  // The further tenures for the chances of staying. Empty means the model's.
  std::vector<int> at{};
  // As in RoleOptions.
  std::string as_of{};
};

// What is expected of some customers, within a horizon.
struct Forecast {
  std::string name{};
  // Rows written, and those of them whose customers have not left.
  size_t rows = 0;
  size_t current = 0;
  // Such as "36 months".
  std::string horizon{};
  double discount_rate = 0;
  // The column or number that the value comes from; empty if there is none.
  std::string value{};
  // The mean is over current customers who have a value.
  double total_value = 0;
  double mean_value = 0;
  // The share of that which lies past the data; without a value, of the time or purchases.
  double extrapolated = 0;

  // For subscriptions: what the value is paid for, such as "month"; the unit of tenure; and the
  // mean further stay. `unit` is empty for a shop.
  std::string paid_each{};
  std::string unit{};
  double mean_periods = 0;
  // For a shop: the sums of the chances of being active, and of the expected purchases.
  double alive = 0;
  double purchases = 0;
};

// Tells how long customers will stay and what they are worth. It is immutable, cheap to copy and
// safe to share by threads. It holds real values, and is as confidential as its table.
class LifetimeModel {
 public:
  // Defined inside the library only.
  struct Parts;

  static LifetimeModel Load(const std::string& path);
  static LifetimeModel Deserialize(std::string bytes);

  // As in ChurnModel.
  [[nodiscard]] std::string Serialize() const;
  void Save(const std::string& path) const;

  // A model of a shop's log is scored by ScoreBuyers, in lifetime.h. The rest are for the others.
  [[nodiscard]] bool IsOfShop() const;
  // Writes one row for each row read; for a panel, one for each customer.
  Forecast Score(TableSource& customers, const ForecastOptions& options, TableSink& lifetimes,
                 Context& context) const;
  // The same rows with one more column, kValueColumn: what each customer is worth if they do not
  // leave now. Give that name to MoneyOptions. `customers` and `context` must outlive the result.
  [[nodiscard]] std::unique_ptr<TableSource> WithValues(TableSource& customers,
                                                        const ForecastOptions& options,
                                                        Context& context) const;
  static constexpr const char* kValueColumn = "lifetime value";

 private:
  explicit LifetimeModel(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace churnlab

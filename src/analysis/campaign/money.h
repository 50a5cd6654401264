#pragma once

#include "churnlab/context.h"
#include "churnlab/results.h"
#include "data/dataset/splits.h"

namespace churnlab {

inline constexpr int kGainDecimals = 4;
// The mean of the Beta(6, 14) that Verbraken et al. (2013) assume.
inline constexpr double kUsualSaveRate = 0.3;

// What customers are worth, and what contacting them costs.
class Money {
 public:
  // Refuses terms that make no sense.
  explicit Money(MoneyOptions options);

  [[nodiscard]] const MoneyOptions& terms() const { return terms_; }
  [[nodiscard]] bool has_value() const { return !terms_.value.empty(); }
  // Empty if the value is one number for all.
  [[nodiscard]] std::string column() const { return constant_ ? "" : terms_.value; }

  // By row, what keeping the customer is worth over all the months; NaN where that is blank.
  [[nodiscard]] std::vector<double> Values(const Table& batch) const;
  // Call it when no row had a value. Does nothing unless the value is a column.
  void RefuseEmptyColumn() const;
  // The chance that a contact keeps a customer with that risk, by the save rate.
  [[nodiscard]] double ChanceOfSaving(double risk) const {
    return risk * terms_.save_rate.value_or(kUsualSaveRate);
  }
  // That chance × value - cost, rounded to kGainDecimals so that the list agrees with the figures
  // written beside it.
  [[nodiscard]] double Gain(double chance, double value) const;
  // The variance of what one contact earns, given its expected gain.
  [[nodiscard]] double Variance(double chance, double gain) const;

  // What contacting at most `top` past customers would have earned. The vectors are by labelled
  // row, and the risks come from a model that never saw those rows.
  [[nodiscard]] Earnings LookBack(const std::vector<double>& risks, const Labels& labels,
                                  const std::vector<double>& values, const Groups& groups,
                                  std::optional<size_t> top, const Context& context) const;

 private:
  MoneyOptions terms_;
  std::optional<double> constant_;
};

}  // namespace churnlab

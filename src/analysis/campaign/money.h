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

  // By row; NaN where there is none.
  [[nodiscard]] std::vector<double> Values(const Table& batch) const;
  // For when no row had a value.
  void RefuseEmptyColumn() const;
  // Rounded as it is written, so that a file's figures give its own choice.
  [[nodiscard]] double Gain(double risk, double value) const;
  // Of a contact's result, given its expected gain.
  [[nodiscard]] double Variance(double risk, double gain) const;

  // The rows are labelled, and their risks come from a model that never saw them. At most `top` are
  // contacted.
  [[nodiscard]] Earnings LookBack(const std::vector<double>& risks, const Labels& labels,
                                  const std::vector<double>& values, const Groups& groups,
                                  std::optional<size_t> top, const Context& context) const;

 private:
  MoneyOptions terms_;
  std::optional<double> constant_;
};

}  // namespace churnlab

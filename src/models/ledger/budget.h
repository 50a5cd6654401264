#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace churnlab {

enum class Expense { kRowsPerCustomer, kTypes, kLevels, kRanges, kChoosing, kCounting };
inline constexpr size_t kExpenses = 6;

struct Charge {
  Expense expense;
  // Of the whole budget.
  double share;
};

// What may be spent, kept in whole units so that sums are exact. Overspending is a bug, and throws.
class Budget {
 public:
  // `thresholds` is the most queries that will publish texts. They share half of `delta`.
  Budget(double epsilon, double delta, size_t thresholds);

  // Returns the ρ that the query may cost.
  double Spend(Charge charge);
  // Returns the chance with which the query may publish a rare text.
  double SpendThreshold();

  // What Spend would return.
  [[nodiscard]] double RhoOf(double share) const;
  [[nodiscard]] double rho() const { return rho_; }
  // These two are shares.
  [[nodiscard]] double left() const;
  [[nodiscard]] double SpentOn(Expense expense) const;

 private:
  double rho_;
  double threshold_chance_;
  size_t thresholds_;
  std::array<uint64_t, kExpenses> spent_{};
};

}  // namespace churnlab

#include "models/ledger/budget.h"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "math/noise/accounting.h"

namespace churnlab {
namespace {

constexpr double kBudgetUnits = 0x1p40;
// More than all the rounding of floats between a share and the noise that it buys.
constexpr double kRoundedDown = 1 - 1e-12;

double UnitsIn(double share) { return std::floor(share * kBudgetUnits); }

}  // namespace

Budget::Budget(double epsilon, double delta, size_t thresholds)
    : rho_(RhoFor(epsilon, thresholds > 0 ? delta / 2 : delta)),
      threshold_chance_(thresholds > 0 ? kRoundedDown * delta / 2 / static_cast<double>(thresholds)
                                       : 0),
      thresholds_(thresholds) {}

double Budget::Spend(Charge charge) {
  const double units = UnitsIn(charge.share);
  if (std::isnan(units) || units < 1 || units > UnitsIn(left()))
    throw std::logic_error("a query asked for a share of the privacy budget that is not left");
  spent_.at(static_cast<size_t>(charge.expense)) += static_cast<uint64_t>(units);
  return RhoOf(charge.share);
}

double Budget::SpendThreshold() {
  if (thresholds_ == 0) throw std::logic_error("a query asked for more of delta than is left");
  --thresholds_;
  return threshold_chance_;
}

double Budget::RhoOf(double share) const {
  return kRoundedDown * rho_ * UnitsIn(share) / kBudgetUnits;
}

double Budget::left() const {
  return 1 - static_cast<double>(std::reduce(spent_.begin(), spent_.end())) / kBudgetUnits;
}

double Budget::SpentOn(Expense expense) const {
  return static_cast<double>(spent_.at(static_cast<size_t>(expense))) / kBudgetUnits;
}

}  // namespace churnlab

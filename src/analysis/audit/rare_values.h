#pragma once

#include "analysis/audit/compared.h"

// An attacker knows a few of a customer's values, which few others share, and looks for exactly
// those among the `drawn` rows. The `control` customers show how often luck finds them.
namespace churnlab {

struct ExactValues {
  // By column, over all values: how well finding a value tells training customers from others.
  std::vector<double> aucs;
  // The columns whose rare values are copied.
  RowList copied;
};

ExactValues AttackColumns(const Compared& compared, Part drawn, Part control,
                          const Context& context);

// A few columns whose rare combinations are copied, such as age, sex, district and diagnosis; or
// none. `skipped` columns are not tried.
RowList AttackCombinations(const Compared& compared, const RowList& skipped,
                           const Context& context);

}  // namespace churnlab

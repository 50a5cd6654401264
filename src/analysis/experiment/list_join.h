#pragma once

#include "churnlab/context.h"
#include "churnlab/options.h"

// A call list as a column of offers. Each changes `roles` to name that column, and does nothing
// without a list.
namespace churnlab {

// Refuses options that do not go together.
void CheckTreatmentOptions(const TreatmentOptions& options);

// To learn from: `table` with one more column.
void MarkListed(Table& table, RoleOptions& roles, Context& context);

// To measure: in place of `table`, the listed customers with their outcomes from it. Their other
// columns are the list's, which were written before the campaign. The column `value` is the table's
// if the list lacks it.
void TakeListed(Table& table, RoleOptions& roles, const std::string& value, Context& context);

}  // namespace churnlab

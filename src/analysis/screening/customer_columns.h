#pragma once

#include <span>

#include "churnlab/results.h"
#include "data/dataset/log_recipe.h"

// A customer table beside logs describes today. These find what in it also held on past dates.
namespace churnlab {

// Sets the layout's `exit`, `only_leavers`, `status` and `left_levels`, as far as the table has
// them.
void FindExits(Table table, const RoleOptions& roles, SourceLayout& layout);

// The first and last days on which a row's customer was active; kNeverDay if never.
using ActiveSpan = std::pair<Day, Day>;

struct CustomerColumns {
  std::vector<JoinedFeature> used{};
  // The rest, with their reasons. Role::kDropped is for those that may have changed.
  std::vector<ColumnSummary> unused{};
};

// Adds source number `source`'s columns to `found`, and sets the layout's `start` and `columns`.
// `activity` is by row.
void ChooseCustomerColumns(const Table& table, int source, std::span<const ActiveSpan> activity,
                           const RoleOptions& roles, SourceLayout& layout, CustomerColumns& found);

}  // namespace churnlab

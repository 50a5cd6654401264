#pragma once

#include "data/dataset/dataset.h"

namespace churnlab {

// A call list is screened as a column of this name, with this level for those who were not on it.
inline constexpr const char* kListColumn = "call list";
inline constexpr const char* kNotListed = "not listed";

// What to do about the target if the options name none.
enum class TargetNeed {
  // Guess it, and refuse a table without one.
  kRequired,
  // Guess it, and warn if there is none.
  kWanted,
  // Use only one that was named. It may have any number of values.
  kOnlyIfNamed,
};

// Gives each column its role (target, identifier, leak, feature and so on), and finds which rows
// are one customer's. Each guess goes to the context with its evidence and the option that
// overrules it.
Dataset Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context);

// The same for rows that were made from logs by `recipe`, whose roles are known. Only the customer
// tables' columns can be leaks.
Dataset ScreenSnapshots(Table rows, std::shared_ptr<const LogRecipe> recipe,
                        const RoleOptions& options, Context& context);

}  // namespace churnlab

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "churnlab/results.h"
#include "table/splits.h"

namespace churnlab {

enum class TargetNeed {
  // Guess it, and refuse a table without one.
  kRequired,
  // Guess it, and warn if there is none.
  kWanted,
  // Use only one that was named. It may have any number of values.
  kOnlyIfNamed,
};

// A named target with more numbers than this is a quantity, and stays numeric.
inline constexpr size_t kMostLabels = 64;

// A table whose columns have their roles. A target of labels is a category; identifiers, personal
// columns and free text are text.
struct ScreenedTable {
  Table table;
  std::optional<size_t> target{};
  // The identifier that names a customer in the scores.
  std::optional<size_t> id{};
  std::optional<size_t> time{};
  // The column of --group.
  std::optional<size_t> group{};
  // Empty without a positive value.
  Labels labels{};
  // What stays on one side of every split.
  Groups groups{};
  // Whose each row is, for counting the customers who have a value. It differs from `groups` in
  // taking any unlikely repeat for one customer, and a broad --group for many.
  Groups owners{};
  // The columns whose values together tell one customer's rows, if customers have several.
  std::vector<std::string> customer_key{};
  TableSummary summary{};
};

// Decides which columns and rows to distrust. Each guess goes to the context with its evidence and
// the option that overrules it.
ScreenedTable Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context);

}  // namespace churnlab

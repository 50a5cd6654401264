#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "churnlab/results.h"
#include "table/splits.h"
#include "table/weights.h"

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

// A date feature is learnt as the time before the as-of date.
struct Dating {
  double as_of = 0;
  // The features whose dates have passed. The latest of them is this long before `as_of`.
  std::vector<std::string> past_columns{};
  double lag = 0;
};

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
  // Whether it has one row for each customer and value of `time`.
  bool is_panel = false;
  // By level of the target, and whether the real target is a column of exit dates.
  Labels level_labels{};
  bool exit_dates = false;
  // What to learn, by row. Empty without a positive value. Where a model is not required, the rarer
  // of two values may stand in for one; `summary.positive` is then empty.
  Labels labels{};
  // What the target says, before a panel's labels are mended.
  Labels written_labels{};
  // Set if a feature is a date. In a panel, each row's date features have been moved on by its
  // `date_shifts`, as if its period were the as-of date.
  std::optional<Dating> dating{};
  std::vector<double> date_shifts{};
  // The column of weights, and what RepeatsFor makes of it.
  std::optional<size_t> weight{};
  std::vector<uint32_t> repeats{};
  // What stays on one side of every split.
  Groups groups{};
  // Whose each row is, for counting the customers who have a value. It differs from `groups` in
  // taking any unlikely repeat for one customer, and a broad --group for many.
  Groups owners{};
  // The columns whose values together tell one customer's rows, if customers have several.
  std::vector<std::string> customer_key{};
  TableSummary summary{};

  [[nodiscard]] RowList Weighted(const RowList& rows) const { return Repeat(rows, repeats); }
};

// Decides which columns and rows to distrust. Each guess goes to the context with its evidence and
// the option that overrules it.
ScreenedTable Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context);

}  // namespace churnlab

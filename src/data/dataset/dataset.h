#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/results.h"
#include "data/dataset/log_recipe.h"
#include "data/dataset/splits.h"
#include "data/dataset/weights.h"

// What a table means: who, as of when, and what happened next. Screening makes a Dataset, and
// everything after it takes one. Columns are given by their place in its table.
namespace churnlab {

// Which rows belong to one customer.
struct Customers {
  // The rows of a group stay on one side of every split.
  Groups groups{};
  // For counting the customers who have a value. Unlike `groups`, it joins any rows too alike
  // for chance, and does not take a broad --group for one customer.
  Groups owners{};
  // The identifier that names a customer in the scores, and the column of --group.
  std::optional<size_t> id{}, group{};
  // The columns whose values together tell one customer's rows, if customers have several.
  std::vector<std::string> key{};
};

// A date feature is learnt as the time before `as_of`. Times are in seconds, dates since 1970.
struct Dating {
  double as_of = 0;
  // The features whose dates have passed. The latest of them is `lag` before `as_of`.
  std::vector<std::string> past_columns{};
  double lag = 0;
};

// When each row was true.
struct AsOf {
  // The column that gives each row's period.
  std::optional<size_t> periods{};
  // Whether there is one row for each customer and period.
  bool is_panel = false;
  // Set if a feature is a date.
  std::optional<Dating> dating{};
  // In a panel, by row: the seconds added to its dates, as if its period were the as-of date.
  std::vector<double> shifts{};
};

// The two levels that stand for a column of exit dates.
inline constexpr const char* kExitDateLevel = "a date";
inline constexpr const char* kNoExitDateLevel = "no date";
// A named target with more numbers than this is a quantity, and stays numeric.
inline constexpr size_t kMostLabels = 64;

// Who left.
struct Outcome {
  // By row, what to learn. Empty if there is no outcome. Where no churn model is wanted, the rarer
  // of two values may stand in for leaving; the summary's `positive` is then empty.
  Labels labels{};
  std::optional<size_t> column{};
  // The labels as the column gives them, before a panel's are corrected: by row, and by level.
  Labels written_labels{}, level_labels{};
  bool exit_dates = false;
};

// Which offer each row got.
struct Treatment {
  // Arms: nothing is known; no offer, and no chance of one; no offer. The offers follow.
  static constexpr int8_t kUnknown = -2;
  static constexpr int8_t kOutside = -1;
  static constexpr int8_t kUntreated = 0;

  size_t column = 0;
  // By arm, from kUntreated.
  std::vector<std::string> names{};
  // By row. The outcome's labels are only those of rows with no offer, and these are all.
  std::vector<int8_t> arms{};
  Labels labels{};
  // With the parts that screening knows.
  ExperimentChecks checks{};
  bool vouched = false;
};

// How many customers each row stands for.
struct Weights {
  std::optional<size_t> column{};
  // From RepeatsFor; empty if each row counts once.
  std::vector<uint32_t> repeats{};
};

struct Dataset {
  // Every column, with its role. A target of labels is a category; identifiers, personal columns
  // and free text are text.
  Table table;
  Customers customers{};
  Outcome outcome{};
  AsOf as_of{};
  Weights weights{};
  TableSummary summary{};
  // Set if the rows were made from logs.
  std::shared_ptr<const LogRecipe> logs{};
  std::optional<Treatment> treatment{};

  // Each row as often as its weight says.
  [[nodiscard]] RowList Weighted(const RowList& rows) const {
    return Repeat(rows, weights.repeats);
  }
  // Empty for no column.
  [[nodiscard]] std::string NameOf(std::optional<size_t> column) const {
    return column ? table.columns[*column].spec.name : "";
  }
};

}  // namespace churnlab

#pragma once

#include <optional>

#include "data/dataset/log_recipe.h"

namespace churnlab {

// What the user said of a source, and what the sources before it showed. A column that this source
// lacks is passed over.
struct LayoutHints {
  // Its sheet or its query, which may say what the events are.
  std::string part{};
  std::string id{};
  std::string time{};
  std::string amount{};
  // Never to be used.
  std::vector<std::string> unwanted{};
  // The first source's identifier.
  std::string earlier_id{};
  // Whether it is the first of several, where a customer table usually stands.
  bool leads = false;
  // It is a log even if no customer comes twice.
  bool is_log = false;
  // Whether a column holds the dates on which customers left.
  std::function<bool(const Table&)> has_exits{};
};

// Finds whether the table is a log, a panel or a customer table, and its identifier, time, amount
// and kinds. If these are only the first rows and they leave doubt, it gives nothing. For a `whole`
// table it refuses instead.
std::optional<SourceLayout> GuessLayout(const Table& table, bool whole, const LayoutHints& hints);

// What a source's name says that its events are: "order" for data/orders_2024.csv. May be empty.
std::string NounIn(const std::string& source_name);

}  // namespace churnlab

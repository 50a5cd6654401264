#pragma once

#include <optional>
#include <string>

#include "table/splits.h"

namespace churnlab {

struct Guess {
  size_t index;
  // Completes "..., because".
  std::string evidence;
};

// Looks among the columns that are still features.
std::optional<Guess> GuessTarget(const Table& table, const std::vector<DistinctValues>& values);

// The column as a category in which "Yes" and "YES" are one level, and NA is a blank.
Column TidyTarget(const Column& column);

// The level of a tidy target that means "left": the one named, if any. Refuses a target with one
// class, or with more than two and none named.
Guess ChoosePositive(const Column& target, const std::string& named, const std::string& table_name);

}  // namespace churnlab

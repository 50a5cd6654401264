#pragma once

#include <optional>
#include <string>

#include "data/table/columns.h"

// Finds columns that name a customer instead of describing one. Evidence is a clause for the user,
// which completes "..., because". A vector of `values` is by column of the table.
namespace churnlab {

struct Identifier {
  // Of several identifiers, the one that ranks highest names customers in the scores.
  enum class Rank { kCounter, kUnique, kNamedId, kNamedCustomer };

  Rank rank;
  std::string evidence;
};

std::optional<Identifier> FindIdentifier(const Column& column, const DistinctValues& values);

// Tests whether column `index`, whatever its name, is the customer in a table of snapshots. Returns
// the column of periods, in each of which a customer comes about once at most.
std::optional<size_t> FindSnapshotPeriod(const Table& table,
                                         const std::vector<DistinctValues>& values, size_t index);

// The same for any key, such as a combination of columns.
std::optional<size_t> FindPeriodOf(const DistinctValues& own, const Table& table,
                                   const std::vector<DistinctValues>& values);

// The evidence, if the column is text that seldom repeats.
std::optional<std::string> FindFreeText(const Column& column, const DistinctValues& values);

// Whether four in five of the column's distinct values pass the test, judged on up to 200 of them.
template <typename Test>
bool MostValuesPass(const Column& column, const DistinctValues& values, const Test& passes) {
  const size_t stride = 1 + values.size() / 200;
  size_t tried = 0;
  size_t passed = 0;
  for (size_t i = 0; i < values.size(); i += stride, ++tried) {
    passed += passes(column.Text(values.first_rows[i])) ? 1 : 0;
  }
  return tried > 0 && 5 * passed >= 4 * tried;
}

}  // namespace churnlab

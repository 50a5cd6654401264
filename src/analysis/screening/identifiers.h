#pragma once

#include <optional>
#include <string>

#include "data/table/columns.h"

// Columns that name a customer, where features describe one. Evidence completes "..., because".
namespace churnlab {

struct Identifier {
  // Of several identifiers, the one that ranks highest names customers in the scores.
  enum class Rank { kCounter, kUnique, kNamedId, kNamedCustomer };

  Rank rank;
  std::string evidence;
};

std::optional<Identifier> FindIdentifier(const Column& column, const DistinctValues& values);

// For a table of snapshots whose key has a name that says nothing. The column's values each come at
// most once in each period of another column, which is returned.
std::optional<size_t> FindSnapshotPeriod(const Table& table,
                                         const std::vector<DistinctValues>& values, size_t index);

// The same for any key, such as a combination of columns.
std::optional<size_t> FindPeriodOf(const DistinctValues& own, const Table& table,
                                   const std::vector<DistinctValues>& values);

std::optional<std::string> FindFreeText(const Column& column, const DistinctValues& values);

}  // namespace churnlab

#pragma once

#include <optional>
#include <string>

#include "table/columns.h"

// Columns that name a customer, where features describe one. Evidence completes "..., because".
namespace churnlab {

struct Identifier {
  // Of several identifiers, the one that ranks highest names customers in the scores.
  enum class Rank { kCounter, kUnique, kNamedId, kNamedCustomer };

  Rank rank;
  std::string evidence;
};

std::optional<Identifier> FindIdentifier(const Table& table,
                                         const std::vector<DistinctValues>& values, size_t index);

// Names, phone numbers, addresses, passwords and the like.
std::optional<std::string> FindPersonal(const Column& column, const DistinctValues& values);

std::optional<std::string> FindFreeText(const Column& column, const DistinctValues& values);

}  // namespace churnlab

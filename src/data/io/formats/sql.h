#pragma once

#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

// The query to run when the user gave none. `tables` are names already quoted for SQL.
inline std::string SelectOnlyTable(const std::vector<std::string>& tables,
                                   const std::string& database) {
  if (tables.size() == 1) return "SELECT * FROM " + tables.front();
  if (tables.empty()) Fail("There is no table in {}.", database);
  const std::string list = fmt::format("{}", fmt::join(tables, ", "));
  Fail("There are {} tables in {}: {}. Choose with {}.", tables.size(), database,
       Shorten(Printable(list), 600), Spell("query", "SELECT * FROM " + tables.front()));
}

}  // namespace churnlab

#pragma once

#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/rows.h"

namespace churnlab {

// The query to run when the user gave none. `tables` are names already quoted for SQL.
inline std::string SelectOnlyTable(std::vector<std::string> tables, const ReadJob& job) {
  const std::string database = LocationName(job.location);
  std::erase_if(tables, [&](const std::string& table) {
    return std::ranges::any_of(job.options.other_parts, [&](const std::string& part) {
      return IsOneOf(Fold(table), {Fold(part), '"' + Fold(part) + '"'});
    });
  });
  if (tables.size() == 1) return "SELECT * FROM " + tables.front();
  if (tables.empty()) Fail("There is no table in {}.", database);
  const std::string list = fmt::format("{}", fmt::join(tables, ", "));
  Fail("There are {} tables in {}: {}. Choose with {}.", tables.size(), database,
       Shorten(Printable(list), 600), Spell("query", "SELECT * FROM " + tables.front()));
}

}  // namespace churnlab

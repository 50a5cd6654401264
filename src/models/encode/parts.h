#pragma once

#include "data/table/columns.h"

namespace churnlab {

inline constexpr const char* kOtherLevels = "(others)";
inline constexpr const char* kBlankLevel = "(missing)";

struct NamedRows {
  std::string name;
  RowList rows;
};

// The rows of each of the commonest levels and of the others; or of each quarter of a number that
// has more values than that. The blanks come last. A part may be empty.
std::vector<NamedRows> DivideRows(Column column, size_t most_levels);

}  // namespace churnlab

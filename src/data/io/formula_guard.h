#pragma once

#include <string_view>

#include "base/text.h"

// A spreadsheet runs a CSV cell that starts with =, +, - or @, unless an apostrophe comes first.
// The writer adds that apostrophe, and the reader takes it off.
namespace churnlab {

// Apostrophes that are already there are skipped, so that such a text also comes back as it was.
inline bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && HasPart("=+-@\t\r", text[first]);
}

inline std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && LooksLikeFormula(cell) ? cell.substr(1) : cell;
}

}  // namespace churnlab

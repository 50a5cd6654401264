#pragma once

#include <string_view>

#include "base/text.h"

// A spreadsheet runs a CSV cell that starts with =, +, - or @, unless an apostrophe comes first.
// The writer adds that apostrophe, and the reader takes it off.
namespace churnlab {

// Apostrophes that are already there are skipped, so that such a text also comes back as it was.
inline bool LooksLikeFormula(std::string_view text) {
  TakeWhile(text, [](char c) { return c == '\''; });
  const char c = text.empty() ? ' ' : text.front();
  return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

inline std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && LooksLikeFormula(cell) ? cell.substr(1) : cell;
}

}  // namespace churnlab

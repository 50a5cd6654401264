#pragma once

#include "models/synth/rules/formula.h"
#include "models/synth/rules/rule_book.h"

// Rules as users write them.
namespace churnlab {

// One of: a <= b, with <, >= or >; a = 2 * b - c + 1; a = b * c, or b / c; a from b, c.
// A column is its name, bare or in double quotes. Dates count in days.
struct DeclaredRule {
  enum class Kind { kAtMost, kBelow, kEquals, kFollows };

  // Refuses any other text, and columns of the wrong type.
  static DeclaredRule Parse(const std::string& text, ColumnSpecs specs);

  Kind kind = Kind::kEquals;
  // For an order, the result is the greater column.
  size_t result = 0;
  RowList operands{};
  Formula formula{};
};

// Adds the rule, to hold in every synthetic row. Warns if real rows break it.
void Declare(const std::string& text, const CellGrid& cells, RuleBook& book, Context& context);

// Reads a column's name, or several joined by commas.
RowList ColumnsNamedIn(const std::string& text, ColumnSpecs specs);

}  // namespace churnlab

#pragma once

#include <optional>

#include "churnlab/context.h"
#include "models/synth/rules/cells.h"
#include "models/synth/rules/formula.h"

namespace churnlab {

// A way to get one column from others.
struct Link {
  // The column always or often equals the formula, or is the formula plus or times a rest.
  enum class Kind { kExact, kOften, kPlusRest, kTimesRest };

  size_t result;
  Kind kind;
  Formula formula;
  // The nats that it saves in describing a cell, on average.
  double gain;
};

// Searches the numeric columns for links. Exact ones come first, and then by falling gain. They may
// contradict each other or form cycles.
std::vector<Link> FindLinks(const CellGrid& cells, const RowList& sample, const Context& context);

// The numeric columns with which a formula for `result` is tried. In a wide table they are its
// neighbours.
RowList OperandsFor(const CellGrid& cells, size_t result);

// The formula of the `others` that gives `result` in most of those rows, if there is one.
std::optional<Formula> FindFormula(const CellGrid& cells, size_t result, const RowList& others,
                                   const RowList& rows);

}  // namespace churnlab

#pragma once

#include "churnlab/context.h"
#include "models/synth/relations/cells.h"
#include "models/synth/relations/formula.h"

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
std::vector<Link> FindLinks(const Cells& cells, const Context& context);

}  // namespace churnlab

#pragma once

#include "base/random/stream.h"
#include "churnlab/context.h"
#include "models/bayes/network.h"

namespace churnlab {

// Draws a state for each node, in an `order` that has parents first.
void DrawStates(const Network& network, const NodeList& order, const RandomStream& stream,
                size_t row, std::span<State> states);

// Draws `count` rows, numbered from `first`, with a category column for each node. A row depends
// on the seed and its number alone.
Table SampleNetwork(const Network& network, size_t first, size_t count, const Context& context);

}  // namespace churnlab

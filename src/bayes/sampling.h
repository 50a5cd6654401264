#pragma once

#include "bayes/network.h"
#include "churnlab/context.h"

namespace churnlab {

// Rows `first` onwards, as a category for each node. Each depends on the seed and its number alone.
Table SampleNetwork(const Network& network, size_t first, size_t count, const Context& context);

}  // namespace churnlab

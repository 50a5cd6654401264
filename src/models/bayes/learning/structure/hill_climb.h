#pragma once

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// The part of a graph that a climb may change.
struct ClimbScope {
  // The nodes whose parents may change, and those that may become parents.
  NodeList children;
  NodeList parents;
  // Whether to try to escape a local optimum by pointing each node's arcs all outwards or inwards.
  bool thorough;
};

// Adds, removes and reverses arcs to raise the score. `start` must obey the rules.
Dag Climb(const Search& search, Dag start, const ClimbScope& scope);

}  // namespace churnlab

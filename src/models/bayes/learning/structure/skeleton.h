#pragma once

#include <map>
#include <vector>

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// The edges that no test could remove.
struct Skeleton {
  std::vector<NodeList> neighbours;
  // By pair, the lower node first: the set that made them independent, unless it was the empty set.
  std::map<NodePair, NodeList> separators;
};

Skeleton FindSkeleton(const Search& search);

}  // namespace churnlab

#pragma once

#include <string>

#include "churnlab/options.h"
#include "models/bayes/learning/structure/search.h"

namespace churnlab {

std::vector<std::string> StructureNames();

// NetworkOptions with the preset and the defaults filled in.
struct NetworkSettings {
  std::string structure;
  Dag (*find_structure)(const Search&);
  SearchSettings search;
  Binning binning;
};

// Refuses unknown names, values out of range, and a structure that needs a target without one.
NetworkSettings ResolveSettings(const NetworkOptions& options, bool has_target);

// Refuses unknown columns and rules that contradict each other.
ArcRules ResolveRules(const NetworkOptions& options, const std::vector<std::string>& names);

}  // namespace churnlab

#pragma once

#include <map>
#include <vector>

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// The scores of the families that a search has met, less a charge for each arc. Each is counted
// once.
class FamilyCache {
 public:
  struct Family {
    size_t child;
    NodeList parents;
    double score;
    // By node, the family with it added to or taken from the parents.
    std::map<size_t, Family*> toggled{};
    // The best further parents, with their gains, best first.
    std::optional<std::vector<std::pair<size_t, double>>> additions{};
  };

  // Further parents come from `candidates`.
  FamilyCache(const Search& search, NodeList candidates);

  Family& Get(size_t child, const NodeList& parents);
  Family& Toggled(Family& family, size_t parent);
  const std::vector<std::pair<size_t, double>>& Additions(Family& family);

 private:
  const Search& search_;
  NodeList candidates_;
  double arc_charge_;
  std::map<std::pair<size_t, NodeList>, Family> families_;
};

}  // namespace churnlab

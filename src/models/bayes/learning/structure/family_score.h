#pragma once

#include <optional>

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// How much better some parents explain a child than no parents do, in nats. Both are scored on
// the rows where the whole family is known, so that blanks make no parent look good.
class FamilyScorer {
 public:
  FamilyScorer(const Search& search, size_t child, const NodeList& parents);

  // With `extra` as one more parent, if given. Safe to call from several threads.
  [[nodiscard]] double Gain(std::optional<size_t> extra = std::nullopt) const;

 private:
  const Search& search_;
  size_t states_;
  // The number of combinations of the parents' states, observed or not.
  double settings_ = 1;
  Strata strata_;
};

}  // namespace churnlab

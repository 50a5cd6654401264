#pragma once

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// Arranges some of `pool` around the target so as to predict it (Grossman and Domingos, 2004).
// Returns `rival` unless the new graph predicts clearly better.
Dag ArrangeToPredict(const Search& search, const NodeList& pool, Dag rival);

}  // namespace churnlab

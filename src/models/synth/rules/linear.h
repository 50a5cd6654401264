#pragma once

#include <optional>

#include "models/synth/rules/cells.h"
#include "models/synth/rules/formula.h"

namespace churnlab {

// The shortest decimal within `margin` of `value`.
double Shortest(double value, double margin);

// A weighted sum of a few of the `candidates` that rounds to the column `result` in nearly all of
// the `rows`, if stepwise regression finds one.
std::optional<Formula> FindExactSum(const CellGrid& cells, size_t result,
                                    std::vector<size_t> candidates, std::vector<size_t> rows);

}  // namespace churnlab

#pragma once

#include <span>

#include "churnlab/context.h"
#include "churnlab/results.h"

namespace churnlab {

// By row, `expected` is what a contact promised, and `realised` what it gives now that the outcome
// is known. Rows with the same `groups` value are resampled together.
Profit MeasureProfit(std::span<const double> expected, std::span<const double> realised,
                     std::span<const size_t> groups, const Context& context,
                     size_t most_contacts = SIZE_MAX);

// Fills in the results, given the assumptions in `empc`. Labels are 0 or 1.
Empc ExpectedMaximumProfit(std::span<const double> risks, std::span<const int8_t> labels,
                           Empc empc);

}  // namespace churnlab

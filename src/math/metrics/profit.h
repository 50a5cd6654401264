#pragma once

#include <span>

#include "churnlab/context.h"
#include "churnlab/results.h"

namespace churnlab {

// What contacting customers in falling order of `expected` earns. By row, `expected` is a contact's
// predicted gain, and `realised` its gain given the outcome. Equal `groups` are resampled together.
Profit MeasureProfit(std::span<const double> expected, std::span<const double> realised,
                     std::span<const size_t> groups, const Context& context,
                     size_t most_contacts = SIZE_MAX);

// Returns `empc` with its results filled in, for a Beta(6, 14) save rate. Labels are 0 or 1.
Empc ExpectedMaximumProfit(std::span<const double> risks, std::span<const int8_t> labels,
                           Empc empc);

}  // namespace churnlab

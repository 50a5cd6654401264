#pragma once

#include "churnlab/context.h"
#include "churnlab/estimate.h"
#include "math/survival/stay.h"

// How well curves predict stays that were all seen from their start. By stay, equal `groups` are
// resampled together.
namespace churnlab {

// Harrell's: how often, of two customers, the one who left first had the higher risk.
Estimate Concordance(Stays stays, std::span<const double> risks, std::span<const size_t> groups,
                     const Context& context);

// The mean over `times` of the squared error, weighted for censoring (Graf et al., 1999).
// `shares` is stays x times, row-major: the predicted chance of staying longer.
Estimate IntegratedBrier(Stays stays, std::span<const double> times, std::span<const float> shares,
                         std::span<const size_t> groups, const Context& context);

}  // namespace churnlab

#pragma once

#include <vector>

#include "learn/forest.h"

namespace churnlab {

// Exact SHAP values of one row (Lundberg et al., 2020), with absent features following the trees'
// cover. By feature, and then the base logit; they add up to the row's logit. A path may split on
// at most eight different features.
std::vector<double> TreeShap(const Forest& forest, std::span<const float> row);

}  // namespace churnlab

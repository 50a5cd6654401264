#pragma once

#include <string>

#include "churnlab/results.h"

// Inline SVG, coloured by the page's style sheet.
namespace churnlab {

std::string GainsChart(const Metrics& metrics);
std::string DistributionChart(const Distribution& distribution);

}  // namespace churnlab

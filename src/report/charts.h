#pragma once

#include <string>

#include "churnlab/results.h"

// Inline SVG, coloured by the page's style sheet.
namespace churnlab {

std::string GainsChart(const Metrics& metrics);
// The churn rate of each level, beside the average.
std::string RatesChart(const Driver& driver, double average);
std::string DistributionChart(const Distribution& distribution);

}  // namespace churnlab

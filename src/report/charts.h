#pragma once

#include <string>

#include "churnlab/results.h"

// Inline SVG, coloured by the page's style sheet.
namespace churnlab {

std::string GainsChart(const Metrics& metrics);
// The churn rate of each level, beside the average.
std::string RatesChart(const Driver& driver, double average);
// A solid bar for each real value, and an outlined one for each synthetic.
std::string PairsChart(const Distribution& pairs, std::string (*write)(double),
                       const std::string& description);
std::string DistributionChart(const Distribution& distribution);
// A square for each pair of names; `values` is row-major.
std::string HeatMap(const std::vector<std::string>& names, const std::vector<double>& values,
                    double darkest);

}  // namespace churnlab

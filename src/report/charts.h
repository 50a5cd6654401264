#pragma once

#include <optional>
#include <span>
#include <string>

#include "churnlab/results.h"

// Inline SVG charts, coloured by the page's style sheet.
namespace churnlab {

struct Bar {
  std::string name;
  double value = 0;
  // Written after the bar.
  std::string text;
};

// For half of a page, or `narrow` for a third. An upright line stands at the value `mark`.
// `description` is for screen readers.
std::string BarChart(const std::vector<Bar>& bars, const std::string& description,
                     bool narrow = false, std::optional<double> mark = std::nullopt);
// The churn rate of each level, beside the average.
std::string RatesChart(const Driver& driver, double average);
// A solid bar for each real value, and an outlined one for each synthetic. `write` labels them.
std::string PairsChart(const Distribution& pairs, std::string (*write)(double),
                       const std::string& description, bool narrow);
std::string DistributionChart(const Distribution& distribution);
// A square for each pair of names; `values` is row-major. A value of `darkest` or more is solid.
std::string HeatMap(const std::vector<std::string>& names, const std::vector<double>& values,
                    double darkest);

// Curves over shares from 0 to 1 (curve_charts.cc): the profit and the leavers reached against the
// share contacted, and each tenth's churn rate against its predicted risk.
std::string ProfitChart(const Profit& profit);
std::string GainsChart(const Metrics& metrics);
std::string ReliabilityChart(const Metrics& metrics);

// A study's charts (study_charts.cc). `results` are one classifier's, with `real` first.
// Each change in AUC from `real`, with its interval.
std::string ForestPlot(std::span<const StudyResult> results);
// The AUC of `fake` at each scale, a line for each generator. Empty with fewer than two scales.
std::string ScaleChart(std::span<const StudyResult> results);
std::string WaterfallChart(const Waterfall& waterfall);

}  // namespace churnlab

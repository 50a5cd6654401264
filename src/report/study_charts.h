#pragma once

#include <span>
#include <string>

#include "churnlab/results.h"

// Inline SVG. Each `results` are one classifier's, with `real` first.
namespace churnlab {

// Each gain over `real`, with its interval.
std::string ForestPlot(std::span<const StudyResult> results);
// The AUC of `fake` at each scale, a line for each generator. Empty with fewer than two scales.
std::string ScaleChart(std::span<const StudyResult> results);
std::string WaterfallChart(const Waterfall& waterfall);

}  // namespace churnlab

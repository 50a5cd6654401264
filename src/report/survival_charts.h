#pragma once

#include "churnlab/lifetime.h"

// Inline SVG charts of lifetimes. `unit` is that of the curves.
namespace churnlab {

// One curve has its interval; several have their names.
std::string SurvivalChart(const std::vector<SurvivalCurve>& curves, const std::string& unit);
std::string HazardChart(const SurvivalCurves& curves);
std::string IncidenceChart(const SurvivalCurves& curves);
std::string StayCalibrationChart(const SurvivalMetrics& metrics);
std::string TrackingChart(const BuyingTest& test);

}  // namespace churnlab

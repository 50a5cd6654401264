#pragma once

#include "analysis/screening/stays/stays.h"

namespace churnlab {

// `at` may be empty, for a few times that suit the unit.
SurvivalCurves DrawCurves(const Table& table, const CustomerStays& found, std::vector<int> at,
                          const Context& context);

// The parts of that. A curve has a point at each of the `times` with enough at risk.
SurvivalCurve CurveAt(std::string name, Stays stays, const std::vector<double>& times);
// From 0 to `last`: at most about `most` round steps, of whole units if that gives enough.
std::vector<double> RoundTimes(double last, size_t most, TimeUnit unit, Stays stays);
void AddCohorts(const CustomerStays& found, SurvivalCurves& curves, const Context& context);
std::vector<SurvivalCurves::Hazard> FindHazards(Stays stays, const std::vector<double>& times);

}  // namespace churnlab

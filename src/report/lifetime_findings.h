#pragma once

#include "churnlab/lifetime.h"
#include "report/findings.h"

// Lifetimes in words, as plain text.
namespace churnlab {

// Such as "12 months".
std::string Tenure(double time, const std::string& unit);
// Null if the curve does not reach that time.
const SurvivalCurve::Point* PointAt(const SurvivalCurve& curve, double time);

Finding HowLongTheyStay(const SurvivalCurves& curves);
std::string DescribeStays(const SurvivalCurves& curves);
std::string DescribeRatio(const HazardRatio& ratio);

// The first is HowLongTheyStay.
std::vector<Finding> Findings(const SurvivalCurves& curves);
std::vector<Finding> Findings(const Forecast& forecast);
std::vector<Finding> Findings(const LifetimeSummary& summary);
std::vector<Finding> Findings(const BuyingSummary& summary);

// The curve at the times to report on, and at a few later ones.
TextRows SurvivalRows(const SurvivalCurves& curves);
TextRows CohortRows(const SurvivalCurves& curves);
// The `most` surest.
TextRows RatioRows(const std::vector<HazardRatio>& ratios, size_t most);
TextRows SurvivalMetricRows(const SurvivalMetrics& metrics);
TextRows FrequencyRows(const BuyingTest& test);

}  // namespace churnlab

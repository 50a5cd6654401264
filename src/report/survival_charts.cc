#include "report/survival_charts.h"

#include "report/plot.h"

namespace churnlab {
namespace {

std::string TenureAxis(const std::string& unit) { return "Tenure, in " + unit + 's'; }

// As steps, with no more points than a chart can show.
std::vector<std::pair<double, Estimate>> Stairs(const SurvivalCurve& curve) {
  constexpr size_t kMostPoints = 200;
  const size_t stride = 1 + curve.points.size() / kMostPoints;
  std::vector<std::pair<double, Estimate>> corners;
  for (size_t i = 0; i < curve.points.size(); i += stride) {
    const SurvivalCurve::Point& point = curve.points[i];
    if (i > 0) corners.emplace_back(point.time, curve.points[i - stride].share);
    corners.emplace_back(point.time, point.share);
  }
  return corners;
}

}  // namespace

std::string SurvivalChart(const std::vector<SurvivalCurve>& curves, const std::string& unit) {
  double last = 0;
  for (const SurvivalCurve& curve : curves)
    last = std::max(last, curve.points.empty() ? 0 : curve.points.back().time);
  const Plot plot(last, 0, 1);
  std::string body;
  std::vector<std::string> names;
  for (const SurvivalCurve& curve : curves) {
    std::string line;
    std::string band;
    for (const auto& [time, share] : Stairs(curve)) {
      line += plot.Point(time, share.value);
      band = plot.Point(time, share.low) + band + plot.Point(time, share.high);
    }
    body += Band(band) + Through(curves.size() == 1 ? "curve" : SeriesStyle(names.size()), line);
    if (curves.size() > 1) names.push_back(curve.name);
  }
  return plot.Draw(TenureAxis(unit), "Still customers", Plot::Tick, body, ShortAmount, names);
}

std::string HazardChart(const SurvivalCurves& curves) {
  const Plot plot(curves.hazards.back().to, 0,
                  std::ranges::max(curves.hazards, {}, &SurvivalCurves::Hazard::rate).rate);
  std::string body;
  for (const auto& [from, to, rate, peak] : curves.hazards) {
    body += Box(peak ? "loss" : "real", plot.x(from), plot.y(rate),
                0.8 * (plot.x(to) - plot.x(from)), std::round(plot.y(0) - plot.y(rate)));
    if (peak) body += Dot("loss", plot.x(std::lerp(from, to, 0.4)), plot.y(rate) - 7);
  }
  return plot.Draw(TenureAxis(curves.unit), "Share who leave", Plot::Tick, body, ShortAmount);
}

std::string IncidenceChart(const SurvivalCurves& curves) {
  const SurvivalCurves::Incidence& last = curves.incidence.back();
  const Plot plot(last.time, 0, std::max(last.left.value, last.other.value));
  std::string left;
  std::string other;
  for (const SurvivalCurves::Incidence& point : curves.incidence) {
    left += plot.Point(point.time, point.left.value);
    other += plot.Point(point.time, point.other.value);
  }
  return plot.Draw(TenureAxis(curves.unit), "Share of all customers", Plot::Tick,
                   Through(SeriesStyle(0), left) + Through(SeriesStyle(1), other), ShortAmount,
                   {"Have left", "Have had another ending"});
}

std::string StayCalibrationChart(const SurvivalMetrics& metrics) {
  const Plot plot(1, 0, 1);
  std::string body = Through("chance", plot.Point(0, 0) + plot.Point(1, 1));
  for (const auto& [predicted, observed] : metrics.calibration) {
    body += Through("mark",
                    plot.Point(predicted, observed.low) + plot.Point(predicted, observed.high)) +
            Dot("real", plot.x(predicted), plot.y(observed.value));
  }
  return plot.Draw("Predicted to stay", "Stayed", Plot::Tick, body);
}

std::string TrackingChart(const BuyingTest& test) {
  const double weeks = test.tracking_days / 7.0;
  double most = 1;
  for (const auto& [actual, predicted] : test.tracking) most = std::max({most, actual, predicted});
  const Plot plot(weeks * static_cast<double>(test.tracking.size()), 0, most);
  std::string real;
  std::string model;
  for (size_t i = 0; i < test.tracking.size(); ++i) {
    real += plot.Point(weeks * static_cast<double>(i + 1), test.tracking[i].actual);
    model += plot.Point(weeks * static_cast<double>(i + 1), test.tracking[i].predicted);
  }
  const double cut = weeks * static_cast<double>(test.tracked_before);
  return plot.Draw("Weeks from the start of the log", "Repeat purchases", ShortAmount,
                   Through("chance", plot.Point(cut, 0) + plot.Point(cut, plot.y.ticks().back())) +
                       Through(SeriesStyle(0), real) + Through(SeriesStyle(1), model),
                   ShortAmount, {"Actual", "Predicted"});
}

}  // namespace churnlab

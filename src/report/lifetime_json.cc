#include "report/json_parts.h"
#include "report/lifetime_findings.h"

namespace churnlab {
namespace {

Json CurveJson(const SurvivalCurve& curve) {
  Json points = Json::array();
  for (const auto& [time, at_risk, share] : curve.points)
    points.push_back({{"time", time}, {"at_risk", at_risk}, {"share", ToJson(share)}});
  return {{"name", curve.name},
          {"customers", curve.customers},
          {"left", curve.leavers},
          {"median", OrNull(curve.median)},
          {"survival", points}};
}

Json CurvesJson(const std::vector<SurvivalCurve>& curves) {
  Json json = Json::array();
  for (const SurvivalCurve& curve : curves) json.push_back(CurveJson(curve));
  return json;
}

Json TotalsJson(const BuyingTest::Totals& totals) {
  return {{"actual", totals.actual}, {"predicted", totals.predicted}};
}

Json HoldoutJson(const BuyingTest& test) {
  Json tracking = Json::array();
  for (const BuyingTest::Totals& totals : test.tracking) {
    const bool held_out = tracking.size() >= test.tracked_before;
    tracking.emplace_back(TotalsJson(totals))["held_out"] = held_out;
  }
  Json by_frequency = Json::array();
  for (const auto& [repeats, customers, purchases] : test.by_frequency) {
    by_frequency.push_back({{"repeats", repeats}, {"customers", customers}});
    by_frequency.back().update(TotalsJson(purchases));
  }
  return {{"cut", test.cut},
          {"days", test.days},
          {"customers", test.customers},
          {"purchases", TotalsJson(test.purchases)},
          {"spend", test.spend ? TotalsJson(*test.spend) : Json()},
          {"rmse", test.rmse},
          {"past_rate_rmse", test.past_rate_rmse},
          {"tracking_days", test.tracking_days},
          {"tracking", tracking},
          {"by_frequency", by_frequency}};
}

}  // namespace

Json ToJson(const SurvivalCurves& curves) {
  Json json = {{"unit", curves.unit},
               {"tenure", TextOrNull(curves.tenure)},
               {"start", TextOrNull(curves.start)},
               {"end", TextOrNull(curves.end)},
               {"period", TextOrNull(curves.period)},
               {"as_of", TextOrNull(curves.as_of)},
               {"late_entries", curves.late_entries},
               {"from", curves.from},
               {"rounded_down", curves.rounded_down}};
  json.update(CurveJson(curves.all));
  json.erase("name");
  for (const char* key : {"segments", "hazards", "incidence"}) json[key] = Json::array();
  for (const auto& [column, parts] : curves.segments)
    json["segments"].push_back({{"column", column}, {"curves", CurvesJson(parts)}});
  for (const auto& [from, to, rate, peak] : curves.hazards)
    json["hazards"].push_back({{"from", from}, {"to", to}, {"rate", rate}, {"peak", peak}});
  for (const auto& [time, left, other] : curves.incidence)
    json["incidence"].push_back({{"time", time}, {"left", ToJson(left)}, {"other", ToJson(other)}});
  json["cohorts"] = CurvesJson(curves.cohorts);
  json["newer_from"] = TextOrNull(curves.newer_from);
  json["newer_hazard_ratio"] = ToJson(curves.newer_hazard_ratio);
  return json;
}

Json ToJson(const Forecast& forecast) {
  const bool has_value = !forecast.value.empty();
  Json json = {{"current", forecast.current},
               {"horizon", forecast.horizon},
               {"discount_rate", forecast.discount_rate},
               {"value", TextOrNull(forecast.value)},
               {"mean_value", has_value ? Json(forecast.mean_value) : Json()},
               {"total_value", has_value ? Json(forecast.total_value) : Json()},
               {"extrapolated", forecast.extrapolated}};
  if (forecast.unit.empty()) {
    json.update({{"alive", forecast.alive}, {"purchases", forecast.purchases}});
  } else {
    json.update({{"paid_each", forecast.paid_each}, {"mean_periods", forecast.mean_periods}});
  }
  return {{"rows", forecast.rows}, {"forecast", json}};
}

Json ToJson(const LifetimeSummary& summary) {
  Json json = {{"table", ToJson(summary.table)}};
  json.update(ToJson(summary.curves));
  json["cox"] = Json::array();
  for (const HazardRatio& term : summary.cox) {
    json["cox"].push_back({{"column", term.column},
                           {"level", TextOrNull(term.level)},
                           {"against", TextOrNull(term.against)},
                           {"coefficient", term.coefficient},
                           {"standard_error", term.standard_error},
                           {"hazard_ratio", ToJson(term.ratio)},
                           {"shrunk", term.shrunk},
                           {"words", DescribeRatio(term)}});
  }
  json["log_likelihood"] = summary.log_likelihood;
  json["trees_weight"] = summary.trees_weight;
  const SurvivalMetrics& metrics = summary.metrics;
  json["metrics"] = {{"concordance", ToJson(metrics.concordance)},
                     {"integrated_brier", ToJson(metrics.integrated_brier)}};
  json["pooled_metrics"] = {{"concordance", metrics.concordance.baseline},
                            {"integrated_brier", metrics.integrated_brier.baseline}};
  json["tested_customers"] = metrics.customers;
  json["brier_until"] = metrics.brier_until;
  json["calibration_time"] = metrics.calibration_time;
  json["calibration"] = Json::array();
  for (const auto& [predicted, observed] : metrics.calibration)
    json["calibration"].push_back({{"predicted", predicted}, {"observed", ToJson(observed)}});
  json.update(ToJson(summary.forecast));
  json["forecast"]["new_customer_value"] = OrNull(summary.new_customer_value);
  return json;
}

Json ToJson(const BuyingSummary& summary) {
  const auto [r, alpha, a, b] = summary.purchases;
  const auto& spend = summary.spend;
  Json json = {{"as_of", summary.as_of},
               {"customers", summary.forecast.rows},
               {"repeat_buyers", summary.repeat_buyers},
               {"parameters",
                {{"r", r},
                 {"alpha", alpha},
                 {"a", a},
                 {"b", b},
                 {"p", spend ? Json(spend->p) : Json()},
                 {"q", spend ? Json(spend->q) : Json()},
                 {"v", spend ? Json(spend->v) : Json()}}},
               {"spend_correlation", spend ? Json(summary.spend_correlation) : Json()},
               {"holdout", summary.test ? HoldoutJson(*summary.test) : Json()}};
  json.update(ToJson(summary.forecast));
  return json;
}

}  // namespace churnlab

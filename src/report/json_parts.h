#pragma once

#include <nlohmann/json.hpp>

#include "churnlab/campaign.h"
#include "churnlab/lifetime.h"

// What the files that write JSON share.
namespace churnlab {

using Json = nlohmann::ordered_json;

inline Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }
inline Json OrNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

inline Json ToJson(const Estimate& estimate) {
  return {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
}
inline Json ToJson(const std::optional<Estimate>& estimate) {
  return estimate ? ToJson(*estimate) : Json();
}

// In json.cc.
Json ToJson(const TableSummary& table);

// In experiment_json.cc.
Json ToJson(const CampaignPlan& plan);
Json ToJson(const CampaignEffects& effects);
Json ToJson(const UpliftSummary& uplift);

// In lifetime_json.cc.
Json ToJson(const SurvivalCurves& curves);
Json ToJson(const Forecast& forecast);
Json ToJson(const LifetimeSummary& summary);
Json ToJson(const BuyingSummary& summary);

}  // namespace churnlab

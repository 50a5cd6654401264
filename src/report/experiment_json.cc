#include "report/experiment_findings.h"
#include "report/json_parts.h"

namespace churnlab {
namespace {

Json ChecksJson(const ExperimentChecks& checks) {
  return {{"randomised", checks.randomised},
          {"balance_p_value", checks.balance_p_value},
          {"unbalanced", checks.unbalanced},
          {"later_columns", checks.later_columns},
          {"good_outcome", !checks.good_outcome.empty()}};
}

Json CountJson(const ArmCount& arm) {
  return {{"name", arm.name}, {"rows", arm.rows}, {"rate", arm.rate}, {"missing", arm.missing}};
}

}  // namespace

Json ToJson(const CampaignPlan& plan) {
  return {{"contacts", plan.contacts},
          {"controls", plan.controls},
          {"power", plan.power},
          {"each_if_equal", plan.each_if_equal}};
}

Json ToJson(const CampaignEffects& effects) {
  Json json = ChecksJson(effects.checks);
  json["sizes_p_value"] = OrNull(effects.checks.sizes_p_value);
  json["untreated"] = CountJson(effects.untreated);
  for (const char* key : {"arms", "segments", "offers"}) json[key] = Json::array();
  for (const ArmEffect& arm : effects.arms) {
    json["arms"]
        .emplace_back(CountJson(arm))
        .update({{"effect", ToJson(arm.effect)},
                 {"unadjusted_effect", ToJson(arm.unadjusted)},
                 {"adjusted", arm.adjusted},
                 {"save_rate", ToJson(arm.save_rate)},
                 {"saved", ToJson(arm.saved)},
                 {"profit", ToJson(arm.profit)},
                 {"verdict", KeyOf(arm.verdict)},
                 {"more_needed",
                  arm.verdict == ArmEffect::Verdict::kCannotTell ? Json(arm.more_needed) : Json()},
                 {"trimmed", arm.trimmed},
                 {"effect_if_missing_left", ToJson(arm.if_missing_left)},
                 {"words", DescribeArm(effects, arm)}});
  }
  for (const SegmentEffect& segment : effects.segments) {
    json["segments"].push_back({{"arm", segment.arm},
                                {"column", segment.column},
                                {"level", segment.level},
                                {"rows", segment.rows},
                                {"effect", ToJson(segment.effect)},
                                {"effect_on_others", segment.effect_on_others}});
  }
  for (const SegmentEffect& offer : effects.offers)
    json["offers"].push_back(
        {{"name", offer.level}, {"rows", offer.rows}, {"effect", ToJson(offer.effect)}});
  json["segments_tested"] = effects.segments_tested;
  json["table"] = ToJson(effects.table);
  return json;
}

Json ToJson(const UpliftSummary& uplift) {
  Json json = ChecksJson(uplift.checks);
  json.update({{"differs", uplift.Differs()},
               {"untreated_rows", uplift.untreated_rows},
               {"offers", Json::array()}});
  for (const auto& [name, rows, effect, differs, p_value] : uplift.offers)
    json["offers"].push_back({{"name", name},
                              {"rows", rows},
                              {"effect", ToJson(effect)},
                              {"differs", differs},
                              {"p_value", p_value}});
  json["riskiest"] = {{"qini", ToJson(uplift.riskiest_qini)},
                      {"uplift_top_30", ToJson(uplift.riskiest_top_30)}};
  json["curves"] = {{"uplift", uplift.by_uplift}, {"riskiest", uplift.by_risk}};
  return json;
}

}  // namespace churnlab

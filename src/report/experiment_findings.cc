#include "report/experiment_findings.h"

#include <fmt/format.h>

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"
#include "report/campaign_findings.h"

namespace churnlab {
namespace {

using Told = ArmEffect::Verdict;

std::string OneDecimal(double share) { return fmt::format("{:.1f}%", 100 * share); }

// Of leaving, or of the good outcome.
double ShownRate(const ExperimentChecks& checks, double churn_rate) {
  return checks.good_outcome.empty() ? churn_rate : 1 - churn_rate;
}

std::string Whole(double count) { return Amount(std::round(count)); }

Estimate Negated(const Estimate& estimate) {
  return {-estimate.value, -estimate.high, -estimate.low};
}

// Such as "lowered the risk by 4.5 points (95% interval 3.9 to 5.2)".
std::string Change(const Estimate& effect, const std::string& what, bool is_good) {
  const Estimate shown = effect.value < 0 ? Negated(effect) : effect;
  return fmt::format("{0} {1} by {2:.{5}f} points (95% interval {3:.{5}f} to {4:.{5}f})",
                     (effect.value > 0) == is_good ? "raised" : "lowered", what, 100 * shown.value,
                     100 * shown.low, 100 * shown.high, shown.high < 0.02 ? 2 : 1);
}

// Says first what the rest depends on.
void AddChecks(const ExperimentChecks& checks, std::vector<Finding>& findings) {
  constexpr double kWrongSizes = 0.001;
  if (!checks.randomised) {
    findings.push_back(
        {"Not random",
         Message("The offer was not random: the groups differ in {}. So the effects are adjusted "
                 "for the table's columns, and "
                 "hold only if those explain who had it. If it was by lot, and such columns came "
                 "after it, pass [[randomised]].",
                 checks.unbalanced.empty() ? "their risk" : Listed(checks.unbalanced, 3)),
         true});
  }
  if (checks.sizes_p_value && *checks.sizes_p_value < kWrongSizes) {
    findings.push_back(
        {"Group sizes",
         Message(
             "The groups' sizes are further from those meant than chance allows (p = {:.1g}). "
             "Look for rows that were lost or doubled; [[control]] names the share that was meant.",
             *checks.sizes_p_value),
         true});
  }
}

void AddLaterColumns(const ExperimentChecks& checks, std::vector<Finding>& findings) {
  if (!checks.later_columns.empty())
    findings.push_back({"After the offer",
                        Message("Not used, as coming after the offer: {}. If one was known before, "
                                "and decided who had the offer, pass it to [[keep]].",
                                Listed(checks.later_columns, 5))});
}

void AddMissing(const CampaignEffects& effects, std::vector<Finding>& findings) {
  for (const ArmEffect& arm : effects.arms) {
    if (!arm.if_missing_left) continue;
    findings.push_back(
        {"Missing",
         Message("There is no outcome for {} of {} with {}, and {} of {} untreated.{} If they all "
                 "left, the effect is {} points; "
                 "with a call list, [[absent]] says what became of them.",
                 Grouped(arm.missing), Counted(arm.rows + arm.missing, "customer"), Quote(arm.name),
                 Grouped(effects.untreated.missing),
                 Grouped(effects.untreated.rows + effects.untreated.missing),
                 arm.missing_unevenly
                     ? " That is too uneven for chance, so the comparison is in doubt."
                     : "",
                 Points(*arm.if_missing_left)),
         arm.missing_unevenly});
  }
}

void AddProfit(const CampaignEffects& effects, const ArmEffect& arm,
               std::vector<Finding>& findings) {
  if (arm.trimmed > 0) {
    findings.push_back(
        {"Overlap",
         fmt::format(
             "{} of those with {} have no like among the untreated, and are not in these figures.",
             Grouped(arm.trimmed), Quote(arm.name))});
  }
  if (!arm.profit) return;
  findings.push_back(
      {"Profit",
       fmt::format("By the value that each group lost, {} {} {} (95% interval {} to {}){}.",
                   Quote(arm.name),
                   effects.terms.cost ? "earned, after costs," : "kept, before costs,",
                   Amount(arm.profit->value), Amount(arm.profit->low), Amount(arm.profit->high),
                   OverWhatTime(effects.terms))});
}

Finding SegmentFinding(const CampaignEffects& effects) {
  if (effects.segments.empty())
    return {"Segments", fmt::format("No segment clearly differs from the rest, of {} looked at.",
                                    Grouped(effects.segments_tested))};
  const SegmentEffect& first = effects.segments.front();
  return {"Segments", fmt::format("Where {} is {}, the effect of {} is {} points, against {} for "
                                  "the rest. That allows for the {} looked at.",
                                  Printable(first.column), Printable(first.level), Quote(first.arm),
                                  Points(first.effect), Points(first.effect_on_others),
                                  Counted(effects.segments_tested, "segment"))};
}

}  // namespace

std::string_view KeyOf(Told verdict) {
  return verdict == Told::kHelped   ? "helped"
         : verdict == Told::kHarmed ? "harmed"
                                    : "cannot tell yet";
}

std::string Points(double effect) {
  return fmt::format("{:+.{}f}", 100 * effect, std::abs(effect) < 0.00995 ? 2 : 1);
}

std::string Points(const Estimate& effect) {
  return fmt::format("{} ({} to {})", Points(effect.value), Points(effect.low),
                     Points(effect.high));
}

std::string EffectHeading(const ExperimentChecks& checks) {
  return checks.good_outcome.empty() ? "Points fewer left" : "Points more had it";
}

std::string DescribeArm(const CampaignEffects& effects, const ArmEffect& arm) {
  const ExperimentChecks& checks = effects.checks;
  const bool is_good = !checks.good_outcome.empty();
  const std::string rates =
      fmt::format("{} {}, against {} of the untreated", OneDecimal(ShownRate(checks, arm.rate)),
                  is_good ? "had " + Quote(checks.good_outcome) : "left",
                  OneDecimal(ShownRate(checks, effects.untreated.rate)));
  const char* allowing = !arm.adjusted       ? "It "
                         : checks.randomised ? "Allowing for the earlier columns, it "
                                             : "Among like customers, it ";
  if (arm.verdict == Told::kCannotTell) {
    const std::string remedy =
        arm.more_needed == 0 || arm.missing_unevenly
            ? "the missing outcomes would settle it"
            : fmt::format("{} more would do, in the same shares, for an effect of {:.2g} points",
                          Grouped(arm.more_needed), 100 * arm.sought);
    return fmt::format(
        "{}: cannot tell yet; {}. So far {}: an effect of {} points{}.", Quote(arm.name), remedy,
        rates, Points(arm.effect),
        arm.effect.low > 0 || arm.effect.high < 0 ? ", which is not sure enough here" : "");
  }
  const bool helped = arm.verdict == Told::kHelped;
  const Estimate customers = helped ? arm.saved : Negated(arm.saved);
  std::string text =
      fmt::format("{} {}: {}. {}, and {} about {} customers ({} to {}).", Quote(arm.name),
                  KeyOf(arm.verdict), rates, allowing + Change(arm.effect, "that share", is_good),
                  !helped   ? "drove away"
                  : is_good ? "won"
                            : "saved",
                  Whole(customers.value), Whole(customers.low), Whole(customers.high));
  if (helped && arm.save_rate)
    text += fmt::format(" Its save rate is {} ({} to {}).", OneDecimal(arm.save_rate->value),
                        OneDecimal(arm.save_rate->low), OneDecimal(arm.save_rate->high));
  return text;
}

std::vector<Finding> Findings(const CampaignPlan& plan) {
  const PlanOptions& asked = plan.asked;
  std::vector<Finding> findings = {
      {"Plan", fmt::format("With {} and {}, there is a chance of {} of seeing a save rate of "
                           "{:g}%, which takes churn from {:.3g}% to {:.3g}%.",
                           Counted(plan.contacts, "contact"), Counted(plan.controls, "control"),
                           Percent(plan.power), 100 * asked.save_rate, 100 * asked.churn_rate,
                           100 * asked.churn_rate * (1 - asked.save_rate))}};
  const size_t listed = plan.contacts + plan.controls;
  findings.push_back(
      plan.power < asked.power
          ? Finding{"Too few",
                    fmt::format("That is short of {}, which takes {} of each.{}",
                                Percent(asked.power), Grouped(plan.each_if_equal),
                                asked.contacts && asked.controls
                                    ? ""
                                    : " No size of the other group makes up for so few."),
                    true}
          : Finding{"The list",
                    fmt::format(
                        "Make it with {} and {}.", Spell("top", std::to_string(listed)),
                        Spell("control", fmt::format("{:.4g}", static_cast<double>(plan.controls) /
                                                                   static_cast<double>(listed))))});
  return findings;
}

std::vector<Finding> Findings(const CampaignEffects& effects) {
  std::vector<Finding> findings;
  AddChecks(effects.checks, findings);
  for (const ArmEffect& arm : effects.arms) {
    if (!effects.checks.randomised)
      findings.front().text += fmt::format(" With no adjustment, {} shows {} points.",
                                           Quote(arm.name), Points(arm.unadjusted));
  }
  for (const ArmEffect& arm : effects.arms) {
    findings.push_back({"Effect", DescribeArm(effects, arm), arm.verdict == Told::kHarmed});
    AddProfit(effects, arm, findings);
  }
  AddMissing(effects, findings);
  for (const SegmentEffect& offer : effects.offers)
    findings.push_back({"Offer", fmt::format("Among those meant for {}, the effect is {} points.",
                                             Quote(offer.level), Points(offer.effect))});
  if (effects.segments_tested > 0) findings.push_back(SegmentFinding(effects));
  if (effects.checks.randomised) {
    findings.push_back(
        {"Checks",
         "In the columns that were used, the groups are as alike as a lot would make them. "
         "Customers count "
         "by the offer that they were meant to have, whether or not it reached them."});
  }
  AddLaterColumns(effects.checks, findings);
  return findings;
}

std::vector<Finding> Findings(const UpliftSummary& uplift) {
  std::vector<Finding> findings;
  AddChecks(uplift.checks, findings);
  const std::string& good = uplift.checks.good_outcome;
  for (const UpliftSummary::Offer& offer : uplift.offers) {
    const bool is_clear = offer.effect.low > 0 || offer.effect.high < 0;
    findings.push_back(
        {"Uplift",
         fmt::format(
             "{} {} on average{}. {}", Quote(offer.name),
             Change(offer.effect, good.empty() ? "the risk" : "the share with " + Quote(good),
                    !good.empty()),
             is_clear ? "" : ", which may be nothing",
             offer.differs
                 ? "That clearly differs between customers, so each has an uplift of their own."
                 : "No real difference between customers shows, so all are given that one common "
                   "effect."),
         !offer.differs && offer.effect.low <= 0});
  }
  if (uplift.Differs()) {
    findings.push_back(
        {"Whom to call",
         fmt::format("In tests, the effect was {} points on the top 30% by uplift, {} on the "
                     "riskiest 30%, and {} at random.",
                     Points(uplift.uplift_top_30), Points(uplift.riskiest_top_30.value),
                     Points(uplift.by_uplift.back()))});
  }
  AddLaterColumns(uplift.checks, findings);
  return findings;
}

TextRows ArmRows(const CampaignEffects& effects) {
  const ExperimentChecks& checks = effects.checks;
  const bool lacks = std::ranges::any_of(
      effects.arms, [](const ArmEffect& arm) { return arm.if_missing_left.has_value(); });
  TextRows rows = {{"Group", "Customers", lacks ? "No outcome" : "",
                    checks.good_outcome.empty() ? "Left" : "Had it", EffectHeading(checks)}};
  const auto add = [&](const ArmCount& arm, const std::string& name, const std::string& effect) {
    rows.push_back({Shorten(Printable(name), 60), Grouped(arm.rows),
                    lacks ? Grouped(arm.missing) : "", OneDecimal(ShownRate(checks, arm.rate)),
                    effect});
  };
  add(effects.untreated, effects.untreated.name.empty() ? "Untreated" : effects.untreated.name, "");
  for (const ArmEffect& arm : effects.arms) add(arm, arm.name, Points(arm.effect));
  return rows;
}

TextRows SegmentEffectRows(const CampaignEffects& effects, size_t most) {
  TextRows rows = {{"Segment", "Customers", EffectHeading(effects.checks), "Among the rest"}};
  for (const SegmentEffect& segment : effects.segments) {
    if (rows.size() > most) break;
    rows.push_back(
        {fmt::format("{} is {}\n{}", Shorten(Printable(segment.column), 60),
                     Shorten(Printable(segment.level), 60), Shorten(Printable(segment.arm), 60)),
         Grouped(segment.rows), Points(segment.effect), Points(segment.effect_on_others)});
  }
  return rows;
}

TextRows UpliftRows(const UpliftSummary& uplift) {
  return {{"In points", "Effect on the top 30%", "Qini"},
          {"By uplift", Points(uplift.uplift_top_30), Points(uplift.qini)},
          {"Riskiest first", Points(uplift.riskiest_top_30), Points(uplift.riskiest_qini)},
          {"At random", Points(uplift.by_uplift.back()), "0"}};
}

}  // namespace churnlab

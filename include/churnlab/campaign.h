#pragma once

#include "churnlab/context.h"
#include "churnlab/results.h"

// Planning a campaign, and measuring what it did. Train learns whom it changes.
namespace churnlab {

struct PlanOptions {
  // Of the listed customers, if nobody contacted them.
  double churn_rate = 0;
  double save_rate = 0;
  // Unset means as many as it takes.
  std::optional<size_t> contacts{}, controls{};
  double power = 0.8;
};

struct CampaignPlan {
  PlanOptions asked{};
  size_t contacts = 0;
  size_t controls = 0;
  // The chance that a two-sided test at 5% shows the effect.
  double power = 0;
  // The size of each of two equal groups that reach the power that was asked for.
  size_t each_if_equal = 0;
};

CampaignPlan PlanCampaign(const PlanOptions& options);

struct MeasureOptions {
  // Its save rate is not read.
  MoneyOptions money{};
  // The share that was meant to be untreated.
  std::optional<double> control{};
};

// The customers who were given one offer, or none.
struct ArmCount {
  std::string name{};
  // Those with an outcome, and their churn rate.
  size_t rows = 0;
  double rate = 0;
  // Those with none.
  size_t missing = 0;
};

struct ArmEffect : ArmCount {
  enum class Verdict { kCannotTell, kHelped, kHarmed };

  // It is `unadjusted`, the plain difference of rates, unless `adjusted` says otherwise.
  Estimate effect{}, unadjusted{};
  bool adjusted = false;
  // Unset if no untreated customer left.
  std::optional<Estimate> save_rate{};
  Estimate saved{};
  std::optional<Estimate> profit{};
  // It allows for the number of offers.
  Verdict verdict = Verdict::kCannotTell;
  // If it cannot tell: how many more customers would show an effect of `sought`.
  size_t more_needed = 0;
  double sought = 0;
  // Of this arm's customers, those who have no like among the untreated.
  size_t trimmed = 0;
  // Set if any are missing: the plain difference if they all left; and whether they are missing
  // more often in one group.
  std::optional<Estimate> if_missing_left{};
  bool missing_unevenly = false;
};

// The intervals of the segments hold for all that were looked at together.
struct SegmentEffect {
  std::string arm{}, column{}, level{};
  size_t rows = 0;
  Estimate effect{};
  double effect_on_others = 0;
};

struct CampaignEffects {
  TableSummary table{};
  ExperimentChecks checks{};
  MoneyOptions terms{};
  ArmCount untreated{};
  std::vector<ArmEffect> arms{};
  // Only those that clearly differ from the other customers.
  std::vector<SegmentEffect> segments{};
  size_t segments_tested = 0;
  // For a call list with several offers: each against the controls who would have had it.
  std::vector<SegmentEffect> offers{};
};

// The offers are in the column or the list of `roles.treatment`.
CampaignEffects MeasureCampaign(Table table, const RoleOptions& roles,
                                const MeasureOptions& options, Context& context);

}  // namespace churnlab

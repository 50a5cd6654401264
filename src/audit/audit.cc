#include "audit/audit.h"

#include <cmath>
#include <numeric>

#include "audit/detector.h"
#include "audit/distributions.h"
#include "audit/nearness.h"
#include "audit/singling_out.h"
#include "audit/statistics.h"
#include "base/stage.h"

namespace churnlab {
namespace {

// What a table that is one fifth copies scores for closer-to-train and for membership.
constexpr double kFifthCopied = 0.6;
constexpr double kMostRisk = 0.1;
constexpr double kMostExtraCopies = 0.005;
constexpr double kMostShapeLost = 0.1;

double Inverse(size_t count) { return 1 / static_cast<double>(count); }

// Also lists the limits that are passed.
Privacy MeasurePrivacy(const Compared& compared, const Nearness& nearness, Part drawn, Part control,
                       const Context& context, std::vector<AuditFault>& faults) {
  Privacy privacy;
  const Evidence closer = nearness.MeasureDistances(drawn, control, privacy);
  const auto [membership, inference] = nearness.Attack(drawn, control);
  const Evidence singling_out = SinglingOutRisk(compared, drawn, control, context);
  privacy.closer_to_train = closer.value;
  privacy.membership_auc = membership.value;
  privacy.inference_risk = inference.value;
  privacy.singling_out_risk = singling_out.value;
  privacy.exact_copies = nearness.CountCopies(drawn);
  privacy.exact_copy_share = static_cast<double>(privacy.exact_copies) * Inverse(drawn.count);

  // Where rows have few patterns, real customers copy each other too.
  const auto usual = static_cast<double>(nearness.CountCopies(control));
  const double pooled =
      (static_cast<double>(privacy.exact_copies) + usual) * Inverse(drawn.count + control.count);
  const Evidence extra_copies{
      privacy.exact_copy_share - usual * Inverse(control.count),
      std::sqrt(pooled * (1 - pooled) * (Inverse(drawn.count) + Inverse(control.count)))};
  if (extra_copies.Exceeds(kMostExtraCopies, 0)) faults.push_back(AuditFault::kExactCopies);
  if (closer.Exceeds(kFifthCopied, 0.5)) faults.push_back(AuditFault::kCloserToTrain);
  if (membership.Exceeds(kFifthCopied, 0.5)) faults.push_back(AuditFault::kMembership);
  if (inference.Exceeds(kMostRisk, 0)) faults.push_back(AuditFault::kInference);
  if (singling_out.Exceeds(kMostRisk, 0)) faults.push_back(AuditFault::kSinglingOut);
  return privacy;
}

void JudgeFidelity(const Compared& compared, const Likenesses& likeness,
                   std::vector<AuditFault>& faults) {
  // About the variance of a gap between the training rows and a part, by sampling alone.
  const auto variance = [&](Part part) {
    return Inverse(compared.train.AtMost(likeness.pair_sample).count) +
           Inverse(part.AtMost(likeness.pair_sample).count);
  };
  const double own = variance(compared.synthetic);
  const double noisier = std::max(own / variance(compared.holdout), 1.0);
  if (1 - likeness.synthetic.shape >
      kMostShapeLost + std::max((1 - likeness.holdout.shape) * std::sqrt(noisier), std::sqrt(own)))
    faults.push_back(AuditFault::kShape);

  const auto squares = [](const std::vector<double>& gaps) {
    return std::inner_product(gaps.begin(), gaps.end(), gaps.begin(), 0.0);
  };
  const double lost = squares(likeness.synthetic.association_gaps);
  const double by_chance = squares(likeness.holdout.association_gaps) * noisier;
  // With few pairs the held-out rows may have been lucky, hence the last term.
  if (lost > likeness.strength / 2 && lost > 2 * by_chance + 40 * own)
    faults.push_back(AuditFault::kAssociations);
}

}  // namespace

AuditSummary RunAudit(const Compared& compared, Context& context) {
  constexpr size_t kExamples = 5;
  const Stage stage(context, "audit", "Auditing the synthetic rows");
  AuditSummary audit{.name = compared.table.name,
                     .train_rows = compared.train.count,
                     .holdout_rows = compared.holdout.count,
                     .synthetic_rows = compared.synthetic.count,
                     .columns = ColumnNames(compared.table),
                     .distributions = CompareDistributions(compared),
                     .examples = Take(compared.table, compared.synthetic.AtMost(kExamples).Rows())};
  const Nearness nearness(compared, context);
  audit.neighbour_sample = nearness.sample();
  audit.privacy = MeasurePrivacy(compared, nearness, compared.synthetic, compared.holdout, context,
                                 audit.faults);
  stage.Advance(0.2);
  // Half the held-out rows stand in for synthetic ones, and the other half are their control.
  const Part half = compared.holdout.AtMost(compared.holdout.count / 2);
  std::vector<AuditFault> ignored;
  audit.holdout_privacy =
      MeasurePrivacy(compared, nearness, half, {half.end(), compared.holdout.count - half.count},
                     context, ignored);
  Likenesses likeness = MeasureLikeness(compared, context);
  JudgeFidelity(compared, likeness, audit.faults);
  audit.fidelity = std::move(likeness.synthetic);
  audit.holdout_fidelity = std::move(likeness.holdout);
  stage.Advance(0.3);
  MeasureByTrees(compared, context, audit);
  return audit;
}

}  // namespace churnlab

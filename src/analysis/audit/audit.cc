#include "analysis/audit/audit.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/audit/attacks.h"
#include "analysis/audit/customer_summaries.h"
#include "analysis/audit/fidelity.h"
#include "analysis/audit/nearness.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

// What a table that is one fifth copies scores for closer-to-train and for membership.
constexpr double kFifthCopied = 0.6;
constexpr double kMostRisk = 0.1;
constexpr double kMostExtraCopies = 0.005;
constexpr double kMostNearCopies = 0.05;
constexpr double kMostExposed = 0.05;
constexpr double kMostShapeLost = 0.1;

double Inverse(size_t count) { return 1 / static_cast<double>(count); }

struct PrivacyFindings {
  Privacy figures;
  std::vector<AuditFailure> failures{};
  RowList exact_value_columns{};
  // Whether a figure passes its limit, though with these rows chance could explain that.
  bool in_doubt = false;
};

PrivacyFindings MeasurePrivacy(const Compared& compared, const Nearness& nearness, Part drawn,
                               Part control, const Context& context) {
  PrivacyFindings found;
  Privacy& privacy = found.figures;
  const auto [closer, near_copies] = nearness.MeasureDistances(drawn, control, privacy);
  const auto [membership, inference, most_exposed] = nearness.Attack(drawn, control);
  const AttackScore singling_out = SinglingOutRisk(compared, drawn, control, context);
  const Verbatim verbatim = FindVerbatim(compared, nearness.hashes(), drawn, control, context);
  ExactValues exact_values = AttackColumns(compared, drawn, control, context);
  privacy.closer_to_train = closer.value;
  privacy.near_copy_risk = near_copies.value;
  privacy.membership_auc = membership.value;
  privacy.membership_tpr = most_exposed.MemberRate();
  privacy.inference_risk = inference.value;
  privacy.singling_out_risk = singling_out.value;
  privacy.exact_copies = nearness.CountCopies(drawn);
  privacy.exact_copy_share = static_cast<double>(privacy.exact_copies) * Inverse(drawn.count);
  privacy.verbatim_customers = verbatim.customers;
  privacy.exact_value_auc = std::ranges::max(exact_values.aucs);
  privacy.exact_value_aucs = std::move(exact_values.aucs);
  found.exact_value_columns = std::move(exact_values.copied);

  const auto fail_if = [&](bool holds, AuditFailure failure) {
    if (holds) found.failures.push_back(failure);
  };
  // Where rows have few patterns, real customers copy each other too.
  const AttackScore extra_copies =
      ExtraShare(privacy.exact_copies, drawn.count, nearness.CountCopies(control), control.count);
  fail_if(verbatim.beyond_chance || extra_copies.Exceeds(kMostExtraCopies, 0),
          AuditFailure::kExactCopies);
  fail_if(!found.exact_value_columns.empty(), AuditFailure::kExactValues);
  fail_if(near_copies.Exceeds(kMostNearCopies, 0), AuditFailure::kNearCopies);
  fail_if(closer.Exceeds(kFifthCopied, 0.5), AuditFailure::kCloserToTrain);
  fail_if(membership.Exceeds(kFifthCopied, 0.5), AuditFailure::kMembership);
  // One in a hundred cannot be measured on fewer.
  fail_if(most_exposed.others >= 100 && privacy.membership_tpr > kMostExposed &&
              most_exposed.Chance() < kBeyondChance,
          AuditFailure::kMostExposed);
  fail_if(inference.Exceeds(kMostRisk, 0), AuditFailure::kInference);
  fail_if(singling_out.Exceeds(kMostRisk, 0), AuditFailure::kSinglingOut);
  // The last three are so noisy in a small table that they must also stand out a little.
  found.in_doubt = closer.value > kFifthCopied || membership.value > kFifthCopied ||
                   near_copies.Exceeds(kMostNearCopies, 0, 2) ||
                   inference.Exceeds(kMostRisk, 0, 2) || singling_out.Exceeds(kMostRisk, 0, 2);
  return found;
}

// With fewer customers in any table, one that is a quarter copies could pass the membership test.
constexpr size_t kFewestToJudge = 50;

// The customers that each table needs for closer-to-train, the noisiest figure, to show a table
// that is one fifth copies. Its error is as in Nearness.
size_t CustomersNeeded(const Compared& compared, size_t fewest) {
  for (size_t needed = (2 * fewest / 50 + 1) * 50;; needed += 50) {
    const auto grown = [&](Part part) {
      return static_cast<double>(std::max(part.customers, needed));
    };
    const double train = grown(compared.train);
    const double holdout = grown(compared.holdout);
    const double error =
        std::sqrt(train / holdout * (1 / grown(compared.synthetic) + 2 / (train + holdout))) / 2;
    if (0.5 + 3 * error <= kFifthCopied) return needed;
  }
}

void JudgeFidelity(const Compared& compared, const Likenesses& likeness,
                   std::vector<AuditFailure>& faults) {
  // About the variance of a gap between the training rows and a part, by sampling alone.
  const auto variance = [&](Part part) {
    return Inverse(compared.train.AtMost(likeness.pair_sample).count) +
           Inverse(part.AtMost(likeness.pair_sample).count);
  };
  const double own = variance(compared.synthetic);
  const double noisier = std::max(own / variance(compared.holdout), 1.0);
  if (1 - likeness.synthetic.shape >
      kMostShapeLost + std::max((1 - likeness.holdout.shape) * std::sqrt(noisier), std::sqrt(own)))
    faults.push_back(AuditFailure::kShape);

  const auto squares = [](const std::vector<double>& gaps) {
    return std::inner_product(gaps.begin(), gaps.end(), gaps.begin(), 0.0);
  };
  const double lost = squares(likeness.synthetic.association_gaps);
  const double by_chance = squares(likeness.holdout.association_gaps) * noisier;
  // With few pairs the held-out rows may have been lucky, hence the last term.
  if (lost > likeness.strength / 2 && lost > 2 * by_chance + 40 * own)
    faults.push_back(AuditFailure::kAssociations);
}

// Half the real model's skill, and more than chance would lose.
bool LosesTheTarget(const Compared& compared, const AuditSummary& audit) {
  if (!audit.synthetic_auc || !audit.real_auc) return false;
  const Labels labels = Take(compared.labels, compared.holdout.Rows());
  const double error =
      AucStandardError(0.5, std::ranges::count(labels, 1), std::ranges::count(labels, 0));
  return AttackScore{*audit.real_auc - *audit.synthetic_auc, error * std::numbers::sqrt2}.Exceeds(
      (*audit.real_auc - 0.5) / 2, 0);
}

// Held-out rows that were trained on would excuse any copying.
void CheckHoldout(const Compared& compared, const Nearness& nearness, Context& context) {
  const size_t copies = nearness.CountCopies(compared.holdout);
  const double extra =
      static_cast<double>(copies) * Inverse(compared.holdout.count) - nearness.RepeatedShare();
  const AttackScore overlap{
      extra, std::sqrt(static_cast<double>(copies)) * Inverse(compared.holdout.count)};
  if (!overlap.Exceeds(0.05, 0)) return;
  const std::string finding = Message(
      "{} of the {} held-out rows are training rows too, far more than training rows repeat each "
      "other. Give [[holdout]] only customers whom the generator never saw.",
      Grouped(copies), Grouped(compared.holdout.count));
  if (extra > 0.5) Fail("{}", finding);
  context.Warn(finding);
}

// A customer can be copied though no one row is, so their summaries are attacked too.
void AuditHistories(const ComparedHistories& histories, Context& context, AuditSummary& audit) {
  const Compared& summaries = histories.summaries;
  const PrivacyFindings found = MeasurePrivacy(summaries, Nearness(summaries, context),
                                               summaries.synthetic, summaries.holdout, context);
  for (const AuditFailure failure :
       {AuditFailure::kCloserToTrain, AuditFailure::kMembership, AuditFailure::kNearCopies}) {
    if (std::ranges::count(found.failures, failure) == 0) continue;
    audit.failures.push_back(AuditFailure::kCopiedHistories);
    break;
  }
  AuditSummary by_trees;
  MeasureByTrees(summaries, context, by_trees);
  audit.histories = {histories.figures, by_trees.fidelity.detector_auc,
                     found.figures.closer_to_train};
}

}  // namespace

AuditSummary RunAudit(const OwnedRows& train, const OwnedRows& holdout, const OwnedRows& synthetic,
                      const std::string& positive, Context& context,
                      const std::vector<std::string>& rules) {
  const Stage stage(context, "audit", "Auditing the synthetic rows");
  const Compared compared = Compared::Stack(train, holdout, synthetic, positive, context);
  AuditSummary audit{
      .name = compared.table.name,
      .train_rows = compared.train.count,
      .holdout_rows = compared.holdout.count,
      .synthetic_rows = compared.synthetic.count,
      .columns = ColumnNames(compared.table),
      .distributions = CompareDistributions(compared),
      .copied_columns = FindRealText(train.table, holdout.table, synthetic.table, context),
      .train_customers = compared.train.customers,
      .holdout_customers = compared.holdout.customers};
  const Nearness nearness(compared, context);
  CheckHoldout(compared, nearness, context);
  audit.neighbour_sample = nearness.sample();
  PrivacyFindings found =
      MeasurePrivacy(compared, nearness, compared.synthetic, compared.holdout, context);
  audit.privacy = std::move(found.figures);
  audit.failures = std::move(found.failures);
  audit.exact_value_columns = Take(audit.columns, found.exact_value_columns);
  if (!audit.copied_columns.empty())
    audit.failures.insert(audit.failures.begin(), AuditFailure::kPersonalValues);
  audit.copied_together =
      Take(audit.columns, AttackCombinations(compared, found.exact_value_columns, context));
  if (!audit.copied_together.empty()) audit.failures.push_back(AuditFailure::kCopiedTogether);
  audit.rules = CountRules(compared, rules, context);
  if (const std::optional<ComparedHistories> histories = CompareHistories(compared, context))
    AuditHistories(*histories, context, audit);
  const size_t fewest =
      std::min({audit.train_customers, audit.holdout_customers, compared.synthetic.customers});
  if (!audit.Leaks()) {
    audit.examples = ExamplesOf(compared);
    if (found.in_doubt || fewest < kFewestToJudge)
      audit.rows_needed = CustomersNeeded(compared, fewest);
  }
  stage.Advance(0.2);

  // Half the held-out customers stand in for synthetic rows, and the other half are their control.
  const Part real =
      compared.holdout.customers > 1 ? compared.holdout.OneRowEach() : compared.holdout.AtMost(2);
  const Part half{real.first, real.count / 2, real.count / 2};
  const Part rest{half.end(), real.count - half.count, real.count - half.count};
  audit.holdout_privacy = MeasurePrivacy(compared, nearness, half, rest, context).figures;
  Likenesses likeness = MeasureLikeness(compared, context);
  JudgeFidelity(compared, likeness, audit.failures);
  audit.fidelity = std::move(likeness.synthetic);
  audit.holdout_fidelity = std::move(likeness.holdout);
  stage.Advance(0.3);
  MeasureByTrees(compared, context, audit);
  if (!audit.Leaks()) audit.giveaways = FindGiveaways(compared, audit);
  if (LosesTheTarget(compared, audit)) audit.failures.push_back(AuditFailure::kChurnModel);
  return audit;
}

}  // namespace churnlab

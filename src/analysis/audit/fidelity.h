#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

// The half of an audit that asks how like the training rows the synthetic ones are.
namespace churnlab {

// The synthetic and the held-out rows, each against the training rows, in how columns and pairs of
// them are distributed. Shape and trend are SDMetrics' scores. `detector_auc` is left at 0.
struct Likenesses {
  Fidelity synthetic{};
  Fidelity holdout{};
  // The sum, over ordered pairs of columns, of their squared association in the training rows.
  double strength = 0;
  // The most rows of a part on which pairs were measured.
  size_t pair_sample = 0;
};

Likenesses MeasureLikeness(const Compared& compared, const Context& context);

// Fills in the figures that come from boosted trees: those of the detector, which tells training
// rows from others, and the AUCs of churn models trained on synthetic and on real rows.
void MeasureByTrees(const Compared& compared, const Context& context, AuditSummary& audit);

// By column, the shares of training and of synthetic rows in each level or range. Rare levels are
// pooled and the outer ranges are open, so that no one customer's value shows.
std::vector<Distribution> CompareDistributions(const Compared& compared);

// The rules that `synth fit` would find in the training rows, after the `declared` ones.
std::vector<RuleShares> CountRules(const Compared& compared,
                                   const std::vector<std::string>& declared, Context& context);

// From the audit's rules and its detector: the rules that synthetic rows break, and the kinds of
// row of which they have far too many or too few.
std::vector<std::string> FindGiveaways(const Compared& compared, const AuditSummary& audit);

// A few synthetic rows, as text. A cell is hidden if it happens to be a real customer's rare value.
Table ExamplesOf(const Compared& compared);

}  // namespace churnlab

#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

namespace churnlab {

// Fills in the figures that come from boosted trees: the detector's AUCs, sample and importance,
// and the AUCs of churn models trained on synthetic and on real rows.
void MeasureByTrees(const Compared& compared, const Context& context, AuditSummary& audit);

}  // namespace churnlab

#pragma once

#include <optional>

#include "analysis/study/workbench.h"
#include "churnlab/options.h"

namespace churnlab {

struct StudyPlan {
  // From ResolveStudy.
  StudyOptions options;
  // Labelled rows to train on and to test on. Each `held_out` has churners and stayers.
  std::vector<Split> splits;
  // If given, the first split also compares SHAP values for each generator, and calls this to
  // audit the rows in the bench's pool.
  std::function<AuditSummary(const Workbench&)> audit{};
  // The first classifier on the first split's real rows, if that has been fitted already.
  std::optional<Candidate> known{};
  // For the first split, a generator that has been fitted already.
  RowDrawer borrowed{};
};

// Runs each trial on each split, and compares it with training on the real rows. Leaves the
// summary's `table` empty.
StudySummary RunStudy(const Dataset& dataset, const StudyPlan& plan, Context& context);

}  // namespace churnlab

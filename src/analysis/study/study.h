#pragma once

#include <optional>

#include "analysis/study/workbench.h"
#include "churnlab/options.h"

namespace churnlab {

struct StudyPlan {
  // Resolved.
  StudyOptions options;
  // Labelled rows to train on and to test on. Each is tested on churners and on stayers.
  std::vector<Split> splits;
  // If given, each generator's rows in the first split are explained, and passed to this.
  std::function<AuditSummary(const Workbench&)> audit{};
  // The first classifier on the first split's real rows, if that has been fitted already.
  std::optional<Candidate> known{};
};

// Leaves the summary's `table` empty.
StudySummary RunStudy(const Dataset& dataset, const StudyPlan& plan, Context& context);

}  // namespace churnlab

#pragma once

#include <optional>

#include "churnlab/options.h"
#include "study/candidate.h"

namespace churnlab {

struct StudyPlan {
  // Resolved.
  StudyOptions options;
  // Labelled rows to train on and to test on. Each is tested on churners and on stayers.
  std::vector<Split> splits;
  bool explains = true;
  // The first classifier on the first split's real rows, if that has been fitted already.
  std::optional<Candidate> known{};
};

// Leaves the summary's `table` empty.
StudySummary RunStudy(const Customers& customers, const StudyPlan& plan, Context& context);

}  // namespace churnlab

#pragma once

#include "churnlab/results.h"
#include "jobs/run_record.h"

// The pages that score and evaluate write on request.
namespace churnlab {

std::string PageOnRequest(const ScoringSummary& scoring, const RunRecord& run);
std::string PageOnRequest(const Evaluation& evaluation, const RunRecord& run);

}  // namespace churnlab

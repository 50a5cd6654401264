#pragma once

#include <string>

#include "churnlab/results.h"
#include "jobs/run_record.h"

namespace churnlab {

// report.html. `drawing` is from DrawForPage.
std::string ToHtml(const AnalysisSummary& analysis, const std::string& drawing,
                   const RunRecord& run = {});

}  // namespace churnlab

#pragma once

#include <string>

#include "churnlab/results.h"
#include "jobs/run_record.h"

namespace churnlab {

// The body of a chapter, which other pages share.
std::string SetAsideChapter(const TableSummary& table);

// report.html. `drawing` is from DrawForPage.
std::string ToHtml(const AnalysisSummary& analysis, const std::string& drawing,
                   const RunRecord& run = {});

}  // namespace churnlab

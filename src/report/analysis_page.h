#pragma once

#include <string>

#include "churnlab/results.h"

namespace churnlab {

// report.html: one file that opens offline.
// `drawing` is from DrawForPage.
std::string ToHtml(const AnalysisSummary& analysis, const std::string& drawing);

}  // namespace churnlab

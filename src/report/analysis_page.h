#pragma once

#include <string>

#include "churnlab/results.h"

namespace churnlab {

// report.html: one file that opens offline.
std::string ToHtml(const AnalysisSummary& analysis);

}  // namespace churnlab

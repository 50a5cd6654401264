#pragma once

#include <string>

#include "churnlab/results.h"

namespace churnlab {

// study.html: one file that opens offline.
std::string ToHtml(const StudySummary& study);

// For the page of `analyze`. Empty if the study has no results.
std::string BriefStudySection(const StudySummary& study);

}  // namespace churnlab

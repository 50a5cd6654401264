#pragma once

#include <string>

#include "churnlab/results.h"
#include "jobs/run_record.h"

namespace churnlab {

// The whole of study.html.
std::string ToHtml(const StudySummary& study, const RunRecord& run = {});

// A chapter's HTML, for the page of `analyze`. Empty if the study has no results.
std::string BriefStudyChapter(const StudySummary& study);

}  // namespace churnlab

#pragma once

#include "churnlab/lifetime.h"
#include "jobs/run_record.h"

namespace churnlab {

// The body of a chapter, which the report of `analyze` shares.
std::string CurvesChapter(const SurvivalCurves& curves);

std::string ToHtml(const LifetimeSummary& summary, const RunRecord& run);
std::string ToHtml(const BuyingSummary& summary, const RunRecord& run);

}  // namespace churnlab

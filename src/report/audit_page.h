#pragma once

#include <span>
#include <string>

#include "churnlab/results.h"
#include "jobs/run_record.h"

namespace churnlab {

// The whole of audit.html.
std::string ToHtml(const AuditSummary& audit, const RunRecord& run = {});

// A chapter's HTML, for the page of `analyze`.
std::string BriefAuditChapter(const AuditSummary& audit);
// For that of `study`: the generators side by side. Empty if there are none.
std::string AuditsChapter(std::span<const AuditSummary> audits);

}  // namespace churnlab

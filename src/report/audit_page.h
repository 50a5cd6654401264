#pragma once

#include <span>
#include <string>

#include "churnlab/results.h"

namespace churnlab {

// audit.html: one file that opens offline.
std::string ToHtml(const AuditSummary& audit);

// For the page of `analyze`.
std::string AuditSections(const AuditSummary& audit);
// For that of `study`: the generators side by side. Empty if there are none.
std::string AuditsSection(std::span<const AuditSummary> audits);

}  // namespace churnlab

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/findings.h"
#include "report/words.h"

// An audit in words, as plain text.
namespace churnlab {

// One line of a table: a measure of the synthetic rows, and of real held-out rows in their place.
struct AuditFigure {
  std::string_view title;
  std::string_view meaning;
  std::string synthetic;
  std::string holdout;
};

std::vector<AuditFigure> FidelityFigures(const AuditSummary& audit);
std::vector<AuditFigure> PrivacyFigures(const AuditSummary& audit);

// Tables with a heading: real figures beside synthetic ones.
TextRows RuleRows(const AuditSummary& audit);
TextRows HistoryRows(const HistoryAudit& histories);

// Its name in JSON.
std::string_view KeyOf(AuditFailure failure);
std::string_view KeyOf(AuditOutcome outcome);

// The columns that the detector leans on most. None if it has no skill.
std::vector<std::string> GiveAways(const AuditSummary& audit);

std::string Verdict(const AuditSummary& audit);
// On the synthetic copy that `analyze` draws, for a reader who is no specialist.
Finding BriefVerdict(const AuditSummary& audit);
std::string DescribeSamples(const AuditSummary& audit);
// The verdict first.
std::vector<Finding> Findings(const AuditSummary& audit);

}  // namespace churnlab

#pragma once

#include "report/findings.h"

// What was made of logs, as plain text.
namespace churnlab {

// The customers and the dates.
std::string DescribeLogs(const LogSummary& log);
// Who counts as having left, and how many of them came back.
Finding WhoHasLeft(const LogSummary& log);
// Nothing if the model or the baselines could not be measured.
std::vector<Finding> AgainstBaselines(const LogSummary& log);
// Empty if there are none.
TextRows BaselineRows(const LogSummary& log);

}  // namespace churnlab

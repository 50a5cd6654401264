#pragma once

#include "jobs/workspace.h"

// The outputs of `analyze`, which `demo` shares.
namespace churnlab {

void ExpectAnalysis(Workspace& workspace, bool with_calls);
JobResult HandOver(const Analysis& analysis, Workspace& workspace);

}  // namespace churnlab

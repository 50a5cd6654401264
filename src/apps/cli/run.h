#pragma once

#include "jobs/job.h"

namespace churnlab::cli {

// Runs the job, writes its files and prints its result. False if --check failed.
bool RunRequest(const Request& request, const ClassifierFactories& factories);

}  // namespace churnlab::cli

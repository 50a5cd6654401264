#pragma once

#include "apps/cli/arguments.h"

namespace churnlab::cli {

// Checks the destinations, does the job, writes its files and prints its result.
// False if --check failed.
bool RunCommand(const Arguments& arguments);

}  // namespace churnlab::cli

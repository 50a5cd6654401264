#pragma once

#include "cli/arguments.h"

namespace churnlab::cli {

// Checks the destinations, does the job, writes its files and prints its result.
void RunCommand(const Arguments& arguments);

}  // namespace churnlab::cli

#pragma once

#include "jobs/job.h"

namespace churnlab::cli {

// Null if it has printed the help, the version or a shell's completions. Bad usage throws
// InputError.
std::unique_ptr<Request> ParseArguments(int argc, const char* const* argv);

}  // namespace churnlab::cli

#pragma once

#include "churnlab/options.h"

namespace churnlab::cli {

// The whole command line. It takes over the process's signals, and returns the exit status.
int RunProgram(int argc, const char* const* argv, const ClassifierFactories& factories = {});

}  // namespace churnlab::cli

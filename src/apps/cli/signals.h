#pragma once

#include <chrono>

namespace churnlab::cli {

inline constexpr int kInterruptedStatus = 130;

// From now on Ctrl-C, SIGTERM and a lost terminal ask the job to stop. If it has not stopped in a
// second, its unfinished files are removed and the process exits.
void CatchSignals();
// In place of that second.
void AllowTimeToStop(std::chrono::seconds time);
bool WasInterrupted();

}  // namespace churnlab::cli

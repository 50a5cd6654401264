#pragma once

#include <functional>

#include "churnlab/context.h"

namespace churnlab {

// Runs two parts of a job at once, each on half of its threads until the other ends. The job hears
// what it would have heard if `second` had run after `first`, and a failure of `first` comes before
// one of `second`.
void RunSideBySide(Context& job, const std::function<void(Context&)>& first,
                   const std::function<void(Context&)>& second);

}  // namespace churnlab

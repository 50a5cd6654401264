#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "churnlab/context.h"

namespace churnlab {

// Runs task(0) ... task(count - 1) on the context's threads, and rethrows the failure of the
// earliest task that failed. A call from inside a task stays on that task's thread.
void ParallelFor(const Context& context, size_t count, const std::function<void(size_t)>& task,
                 size_t most_threads = SIZE_MAX);

// The parts end to end, such as what each task found.
template <typename T>
std::vector<T> Concatenate(const std::vector<std::vector<T>>& parts) {
  std::vector<T> all;
  for (const std::vector<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace churnlab

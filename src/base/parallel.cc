#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>

namespace churnlab {

// Plain threads, not OpenMP: tasks call XGBoost, which indexes its buffers by OpenMP thread number.
void ParallelFor(const Context& context, size_t count, const std::function<void(size_t)>& task,
                 size_t most_threads) {
  thread_local bool inside_task = false;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    const bool was_inside = std::exchange(inside_task, true);
    for (size_t i = next++; i < count; i = next++) {
      try {
        context.ThrowIfCancelled();
        task(i);
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
    }
    inside_task = was_inside;
  };
  {
    const size_t threads =
        inside_task ? 1 : std::min({static_cast<size_t>(context.threads()), count, most_threads});
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < threads; ++i) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace churnlab

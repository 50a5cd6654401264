#pragma once

#include <functional>
#include <utility>

#include "churnlab/context.h"

namespace churnlab {

// A context for one part of a job. It has the job's seed and stops with it, but its progress goes
// to a function, and its notes and timings nowhere.
class Subtask final : private Observer {
 public:
  Subtask(const Context& job, int threads, std::function<void(double)> progress)
      : job_(job), progress_(std::move(progress)), context_(job.seed(), threads, this) {}

  [[nodiscard]] Context& context() { return context_; }

 private:
  // A stage reports its end from a destructor, and `progress_` may throw.
  void OnProgress(std::string_view /*activity*/, double fraction) override {
    if (fraction < 1) progress_(fraction);
  }
  [[nodiscard]] bool Cancelled() const override { return job_.Cancelled(); }

  const Context& job_;
  std::function<void(double)> progress_;
  Context context_;
};

}  // namespace churnlab

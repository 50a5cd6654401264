#pragma once

#include <chrono>
#include <string>
#include <utility>

#include "churnlab/context.h"

namespace churnlab {

// Adds its lifetime to the context's seconds under `key`, and shows progress as `activity`, if any.
class Stage {
 public:
  Stage(Context& context, std::string key, std::string activity = "")
      : context_(context), key_(std::move(key)), activity_(std::move(activity)) {
    Advance(0);
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    if (!activity_.empty()) context_.ReportProgress(activity_, 1);
    context_.AddSeconds(key_, std::chrono::duration<double>(Clock::now() - start_).count());
  }

  // Reports the share done, from 0 to 1. Throws Interrupted if the job was cancelled.
  void Advance(double fraction) const {
    context_.ThrowIfCancelled();
    if (!activity_.empty() && fraction < 1) context_.ReportProgress(activity_, fraction);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Context& context_;
  std::string key_;
  std::string activity_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace churnlab

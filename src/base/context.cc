#include "churnlab/context.h"

#include <sched.h>

#include <algorithm>

#include "churnlab/error.h"

namespace churnlab {
namespace {

// Unlike hardware_concurrency(), this respects taskset and a container's CPU set.
int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? std::max(1, CPU_COUNT(&cores)) : 1;
}

}  // namespace

Context::Context(uint64_t seed, int threads, Observer* observer)
    : seed_(seed), threads_(threads > 0 ? threads : UsableCores()), observer_(observer) {}

void Context::Note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (observer_ != nullptr) observer_->OnNote(text);
}

void Context::Warn(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::find(warnings_, text) != warnings_.end()) return;
  warnings_.push_back(text);
  if (observer_ != nullptr) observer_->OnWarning(text);
}

void Context::ReportProgress(std::string_view activity, double fraction) {
  const std::lock_guard lock(mutex_);
  if (observer_ != nullptr) observer_->OnProgress(activity, fraction);
}

void Context::AddSeconds(const std::string& stage, double seconds) {
  const std::lock_guard lock(mutex_);
  seconds_[stage] += seconds;
}

void Context::ThrowIfCancelled() const {
  if (Cancelled()) throw Interrupted();
}

std::vector<std::string> Context::warnings() const {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

std::map<std::string, double> Context::seconds() const {
  const std::lock_guard lock(mutex_);
  return seconds_;
}

}  // namespace churnlab

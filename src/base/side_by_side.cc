#include "base/side_by_side.h"

#include <atomic>
#include <future>
#include <utility>

namespace churnlab {

// One part's context. It passes everything on to the job's, but holds notes and warnings back until
// it is its turn to speak.
class JobPart final : private Observer {
 public:
  JobPart(Context& job, int threads) : job_(job), context_(job.seed(), threads, this) {
    context_.warnings_ = job.warnings();
  }
  JobPart(const JobPart&) = delete;
  JobPart& operator=(const JobPart&) = delete;
  ~JobPart() override {
    for (const auto& [stage, seconds] : context_.seconds()) job_.AddSeconds(stage, seconds);
  }

  [[nodiscard]] Context& context() { return context_; }
  void Abandon() { abandoned_ = true; }
  void TakeAllThreads() { context_.threads_ = job_.threads(); }
  void Speak() {
    const std::lock_guard lock(context_.mutex_);
    speaks_ = true;
    for (const auto& [say, text] : held_) (job_.*say)(text);
    for (const std::string& activity : finished_) job_.ReportProgress(activity, 1);
  }

 private:
  using Say = void (Context::*)(const std::string&);

  void Tell(Say say, std::string_view text) {
    if (speaks_) return (job_.*say)(std::string(text));
    held_.emplace_back(say, text);
  }
  void OnNote(std::string_view text) override { Tell(&Context::Note, text); }
  void OnWarning(std::string_view text) override { Tell(&Context::Warn, text); }
  void OnProgress(std::string_view activity, double fraction) override {
    if (speaks_) return job_.ReportProgress(activity, fraction);
    if (fraction == 1) finished_.emplace_back(activity);
  }
  [[nodiscard]] bool Cancelled() const override { return abandoned_ || job_.Cancelled(); }

  Context& job_;
  Context context_;
  std::atomic<bool> abandoned_ = false;
  // These are guarded by the context's mutex, which it holds while it calls an observer.
  bool speaks_ = false;
  std::vector<std::pair<Say, std::string>> held_;
  std::vector<std::string> finished_;
};

void RunSideBySide(Context& job, const std::function<void(Context&)>& first,
                   const std::function<void(Context&)>& second) {
  const int half = job.threads() / 2;
  JobPart leading(job, job.threads() - half);
  JobPart following(job, std::max(half, 1));
  std::future<void> done = std::async(half > 0 ? std::launch::async : std::launch::deferred, [&] {
    second(following.context());
    leading.TakeAllThreads();
  });
  try {
    leading.Speak();
    first(leading.context());
    following.Speak();
    following.TakeAllThreads();
  } catch (...) {
    following.Abandon();
    throw;
  }
  done.get();
  job.ThrowIfCancelled();
}

}  // namespace churnlab

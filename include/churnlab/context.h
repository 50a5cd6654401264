#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace churnlab {

// Hears how a job is going; the library itself never prints. Calls come from any thread, one at a
// time, except that Cancelled() may run beside the others.
class Observer {
 public:
  virtual ~Observer() = default;
  // `fraction` runs from 0 to 1, and is 1 when the activity ends.
  virtual void OnProgress(std::string_view /*activity*/, double /*fraction*/) {}
  // A guess that was made, with its evidence.
  virtual void OnNote(std::string_view /*text*/) {}
  virtual void OnWarning(std::string_view /*text*/) {}
  [[nodiscard]] virtual bool Cancelled() const { return false; }
};

// What all steps of one job share: the seed, the threads, and the record of what happened.
// Safe to use from several threads.
class Context {
 public:
  // `threads` of 0 means every core. The observer, if any, must outlive the context.
  explicit Context(uint64_t seed = 0, int threads = 0, Observer* observer = nullptr);

  [[nodiscard]] uint64_t seed() const { return seed_; }
  [[nodiscard]] int threads() const { return threads_; }

  void Note(const std::string& text);
  void Warn(const std::string& text);
  void ReportProgress(std::string_view activity, double fraction);
  [[nodiscard]] bool Cancelled() const { return observer_ != nullptr && observer_->Cancelled(); }
  void ThrowIfCancelled() const;

  [[nodiscard]] std::vector<std::string> warnings() const;
  // Wall time by stage.
  [[nodiscard]] std::map<std::string, double> seconds() const;

 private:
  friend class JobPart;
  friend class Stage;

  void AddSeconds(const std::string& stage, double seconds);

  uint64_t seed_;
  // A part of a job gets more when the part beside it ends.
  std::atomic<int> threads_;
  Observer* observer_;
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::map<std::string, double> seconds_;
};

}  // namespace churnlab

#pragma once

#include <chrono>
#include <string>

#include "apps/cli/signals.h"
#include "churnlab/context.h"

namespace churnlab::cli {

// The columns of the terminal on that descriptor, or of a page if there is none.
size_t TerminalWidth(int descriptor);

// Such as "Training [#####     ] 50%, 12 s left". Nothing is promised until there is progress.
std::string ProgressLine(std::string_view activity, double fraction, double elapsed_seconds,
                         size_t width);

// Prints notes and warnings on standard error and, on a terminal, a progress bar.
class Console final : public Observer {
 public:
  explicit Console(bool quiet);

  void OnProgress(std::string_view activity, double fraction) override;
  void OnNote(std::string_view text) override;
  void OnWarning(std::string_view text) override;
  [[nodiscard]] bool Cancelled() const override { return WasInterrupted(); }

 private:
  using Clock = std::chrono::steady_clock;

  void Print(std::string_view lead, std::string_view text);
  void ClearBar();

  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  std::string activity_;
  Clock::time_point started_;
  Clock::time_point next_draw_;
};

}  // namespace churnlab::cli

#include "apps/cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "report/text_layout.h"

namespace churnlab::cli {
namespace {

std::string TimeLeft(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

size_t TerminalWidth(int descriptor) {
  constexpr size_t kPageWidth = 100;
  const char* columns = std::getenv("COLUMNS");
  if (columns != nullptr && IsAllDigits(columns))
    return std::clamp<size_t>(std::strtoul(columns, nullptr, 10), 20, 1000);
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= 20 ? size.ws_col : kPageWidth;
}

std::string ProgressLine(std::string_view activity, double fraction, double elapsed_seconds,
                         size_t width) {
  constexpr size_t kBarWidth = 20;
  if (fraction <= 0)
    return Shorten(fmt::format("{}, {} so far", activity, TimeLeft(elapsed_seconds)), width);
  const std::string done(static_cast<size_t>(fraction * kBarWidth), '#');
  return Shorten(fmt::format("{} [{:<{}}] {:.0f}%, {} left", activity, done, kBarWidth,
                             100 * fraction, TimeLeft(elapsed_seconds * (1 - fraction) / fraction)),
                 width);
}

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::OnProgress(std::string_view activity, double fraction) {
  using std::chrono::milliseconds;
  if (quiet_ || !terminal_) return;
  if (fraction >= 1) {
    activity_.clear();
    return ClearBar();
  }
  const Clock::time_point now = Clock::now();
  if (activity != activity_) {
    activity_ = activity;
    started_ = now;
    // Quick work shows no bar.
    next_draw_ = now + milliseconds(300);
  }
  if (now < next_draw_) return;
  next_draw_ = now + milliseconds(100);
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  std::fprintf(stderr, "\r%s\x1b[K",
               ProgressLine(activity, fraction, elapsed, TerminalWidth(STDERR_FILENO) - 1).c_str());
  bar_shown_ = true;
}

void Console::OnNote(std::string_view text) {
  if (!quiet_) Print("note: ", text);
}

void Console::OnWarning(std::string_view text) { Print("warning: ", text); }

// A log gets one line for each message, so that it can be searched.
void Console::Print(std::string_view lead, std::string_view text) {
  ClearBar();
  std::fputs(Wrap(text, terminal_ ? TerminalWidth(STDERR_FILENO) : std::string::npos, lead).c_str(),
             stderr);
}

void Console::ClearBar() {
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

}  // namespace churnlab::cli

#include "apps/cli/signals.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>
#include <thread>
#include <tuple>

#include "base/output_file.h"

namespace churnlab::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::chrono::seconds> patience = std::chrono::seconds(1);
sem_t signalled;

// A library's call, such as connecting to a database, may not return for long.
void ExitIfStuck() {
  while (sem_wait(&signalled) != 0) continue;
  std::this_thread::sleep_for(patience.load());
  AbandonOutputFiles();
  constexpr std::string_view kMessage = "churnlab: Interrupted.\n";
  pollfd errors{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (poll(&errors, 1, 0) > 0) std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kInterruptedStatus);
}

}  // namespace

void CatchSignals() {
  sem_init(&signalled, 0, 0);
  std::thread(ExitIfStuck).detach();
  // Without SA_RESTART, so that a read that is waiting on a pipe gives up.
  struct sigaction action {};
  action.sa_handler = [](int) {
    interrupted = true;
    sem_post(&signalled);
  };
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // nohup ignores it.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // The write then fails, and is reported like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void AllowTimeToStop(std::chrono::seconds time) { patience = time; }

bool WasInterrupted() { return interrupted; }

}  // namespace churnlab::cli

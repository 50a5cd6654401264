#include "apps/cli/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <new>
#include <string>

#include "apps/cli/arguments.h"
#include "apps/cli/run.h"
#include "apps/cli/signals.h"
#include "base/remedy.h"
#include "base/text.h"
#include "churnlab/error.h"

namespace churnlab::cli {
namespace {

enum ExitStatus {
  kDone = 0,
  kOurFault = 1,
  kBadInput = 2,
  kCheckFailed = 3,
  kInterrupted = kInterruptedStatus
};

int Stop(ExitStatus status, const std::string& message) {
  // A signal can also surface as a failed read or write.
  if (WasInterrupted()) status = kInterrupted;
  const std::string text =
      status == kInterrupted ? "Interrupted." : Printable(WithoutPasswords(message));
  std::fprintf(stderr, "churnlab: %s\n", text.c_str());
  return status;
}

// A file that was opened later would take the number of a closed stream, and get its text. These
// stand-ins are open the wrong way, so using one fails as it should.
void ReserveClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

int RunProgram(int argc, const char* const* argv, const ClassifierFactories& factories) {
  ReserveClosedStreams();
  CatchSignals();
  try {
    const std::unique_ptr<Request> request = ParseArguments(argc, argv);
    return !request || RunRequest(*request, factories) ? kDone : kCheckFailed;
  } catch (const InputError& error) {
    return Stop(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return Stop(kOurFault, "Out of memory. Try fewer rows or fewer --threads.");
  } catch (const std::exception& error) {
    return Stop(kOurFault,
                std::string("Internal error, which is a fault of churnlab's: ") + error.what());
  }
}

}  // namespace churnlab::cli

#include <cstdio>
#include <new>
#include <string>

#include "base/text.h"
#include "churnlab/error.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace {

namespace cli = churnlab::cli;

enum ExitStatus { kDone = 0, kOurFault = 1, kBadInput = 2, kCheckFailed = 3, kInterrupted = 130 };

int Stop(ExitStatus status, const std::string& message) {
  // A signal can also surface as a failed read or write.
  if (cli::WasInterrupted()) status = kInterrupted;
  const std::string text =
      status == kInterrupted ? "Interrupted." : churnlab::Printable(cli::WithoutPasswords(message));
  std::fprintf(stderr, "churnlab: %s\n", text.c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  cli::CatchSignals();
  try {
    const auto arguments = cli::ParseArguments(argc, argv);
    return !arguments || cli::RunCommand(*arguments) ? kDone : kCheckFailed;
  } catch (const churnlab::InputError& error) {
    return Stop(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return Stop(kOurFault, "Out of memory. Try fewer rows or fewer --threads.");
  } catch (const std::exception& error) {
    return Stop(kOurFault,
                std::string("Internal error, which is a fault of churnlab's: ") + error.what());
  }
}

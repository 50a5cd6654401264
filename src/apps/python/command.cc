#include "apps/python/command.h"

#include "apps/cli/program.h"
#include "apps/python/factories.h"
#include "base/remedy.h"

namespace churnlab::python {

int RunCommand(const std::vector<std::string>& words, const pybind11::dict& functions) {
  const ClassifierFactories factories = ImportFactories(functions);
  std::vector<const char*> argv = {"churnlab"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  const pybind11::gil_scoped_release unlocked;
  const Speller earlier = SetSpeller(SpellForShell);
  const int status = cli::RunProgram(static_cast<int>(argv.size()), argv.data(), factories);
  SetSpeller(earlier);
  return status;
}

}  // namespace churnlab::python

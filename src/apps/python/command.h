#pragma once

#include <pybind11/pybind11.h>

namespace churnlab::python {

// The `churnlab` command that the package installs, with Python's classifiers for `study`. This is
// the one place where a front end uses another. Returns the exit status.
int RunCommand(const std::vector<std::string>& words, const pybind11::dict& functions);

}  // namespace churnlab::python

#pragma once

#include <pybind11/pybind11.h>

#include "churnlab/options.h"

namespace churnlab::python {

// From a dictionary of the package's `Factory` functions. The results take the GIL as they need it.
ClassifierFactories ImportFactories(const pybind11::dict& factories);

}  // namespace churnlab::python

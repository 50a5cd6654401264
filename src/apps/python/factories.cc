#include "apps/python/factories.h"

#include <pybind11/stl.h>

#include "apps/python/streams.h"

namespace churnlab::python {
namespace {

namespace py = pybind11;

// Can be copied and destroyed on any thread.
std::shared_ptr<py::object> Share(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* last) {
            const py::gil_scoped_acquire locked;
            delete last;
          }};
}

Predictor ImportPredictor(py::object function) {
  return [predict = Share(std::move(function))](const Table& features) {
    const py::gil_scoped_acquire locked;
    return (*predict)(Rows{features}).cast<std::vector<double>>();
  };
}

ClassifierFactory ImportFactory(py::object function) {
  return [fit = Share(std::move(function))](const Table& features, const std::vector<int8_t>& left,
                                            double churner_weight, const Context& context) {
    const py::gil_scoped_acquire locked;
    const py::cpp_function cancelled([&context] { return context.Cancelled(); });
    py::object predict = (*fit)(Rows{features}, left, churner_weight, context.seed(), cancelled);
    context.ThrowIfCancelled();
    return ImportPredictor(std::move(predict));
  };
}

}  // namespace

ClassifierFactories ImportFactories(const py::dict& factories) {
  ClassifierFactories imported;
  for (const auto& [name, function] : factories)
    imported[name.cast<std::string>()] =
        ImportFactory(py::reinterpret_borrow<py::object>(function));
  return imported;
}

}  // namespace churnlab::python

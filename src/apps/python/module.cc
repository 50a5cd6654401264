// churnlab._core, which only the package's own modules use. _core.pyi describes it.

#include <pybind11/stl.h>

#include <future>

#include "apps/cli/console.h"
#include "apps/cli/program.h"
#include "apps/python/factories.h"
#include "apps/python/job.h"
#include "apps/python/streams.h"
#include "base/output_file.h"
#include "base/text.h"
#include "churnlab/error.h"
#include "data/table/columns.h"

namespace churnlab::python {
namespace {

namespace py = pybind11;

// Python handles a signal only on its main thread, with the GIL. So the work goes to another.
Outcome RunUntilInterrupted(Job& job) {
  constexpr std::chrono::milliseconds kBetweenChecks(50);
  const py::gil_scoped_release unlocked;
  std::future<Outcome> outcome = std::async(std::launch::async, &Job::Run, &job);
  while (outcome.wait_for(kBetweenChecks) != std::future_status::ready) {
    const py::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() == 0) continue;
    job.Cancel();
    throw py::error_already_set();
  }
  return outcome.get();
}

std::unique_ptr<Job> MakeJob(const std::vector<std::string>& words, const py::dict& tables,
                             Model model, const py::dict& factories, std::optional<size_t> piece) {
  Job::Inputs inputs{
      .model = std::move(model), .factories = ImportFactories(factories), .piece = piece};
  for (const auto& [name, table] : tables)
    inputs.tables[name.cast<std::string>()] = ImportRows(table);
  return std::make_unique<Job>(words, std::move(inputs));
}

int RunProgram(const std::vector<std::string>& words, const py::dict& functions) {
  const ClassifierFactories factories = ImportFactories(functions);
  std::vector<const char*> argv = {"churnlab"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  const py::gil_scoped_release unlocked;
  return cli::RunProgram(static_cast<int>(argv.size()), argv.data(), factories);
}

template <typename Kind>
py::class_<Kind> DefineModel(const py::module_& module, const char* name) {
  return py::class_<Kind>(module, name)
      .def("save", &Kind::Save, py::call_guard<py::gil_scoped_release>())
      .def(py::pickle([](const Kind& model) { return py::bytes(model.Serialize()); },
                      [](const py::bytes& bytes) { return Kind::Deserialize(bytes); }));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void TranslateError(std::exception_ptr failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const InputError& error) {
    py::set_error(PyExc_ValueError, Printable(cli::WithoutPasswords(error.what())).c_str());
  }
}

void Define(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::register_local_exception_translator(TranslateError);
  module.attr("version") = CHURNLAB_VERSION;
  module.def("heading_name", HeadingName);
  module.def("write_file", WriteFile, unlocked);
  module.def("run_program", RunProgram);

  DefineModel<ChurnModel>(module, "ChurnModel")
      .def_static("load", ChurnModel::Load, unlocked)
      .def_property_readonly("positive", &ChurnModel::positive);
  DefineModel<Synthesizer>(module, "Synthesizer")
      .def_property_readonly("holds_rows",
                             [](const Synthesizer& model) { return model.summary().holds_rows; })
      .def_static("load", Synthesizer::Load, unlocked);
  DefineModel<BayesianNetwork>(module, "BayesianNetwork")
      .def_static("load", BayesianNetwork::Load, unlocked);

  py::class_<Rows>(module, "Rows")
      .def_readwrite("as_written", &Rows::as_written)
      .def_property_readonly("names", [](const Rows& rows) { return ColumnNames(rows.table); })
      .def(
          "__arrow_c_stream__",
          [](const Rows& rows, const py::object& /*schema*/) { return rows.Export(); },
          py::arg("requested_schema") = py::none());

  py::class_<Outcome>(module, "Outcome")
      .def_readonly("json", &Outcome::json)
      .def_readonly("text", &Outcome::text)
      .def_readonly("document", &Outcome::document)
      .def_property_readonly("model", [](const Outcome& outcome) { return outcome.model; })
      .def("take", [](Outcome& outcome, const std::string& name) {
        return Rows{std::move(outcome.tables.at(name))};
      });

  py::class_<Job>(module, "Job")
      .def(py::init(&MakeJob))
      .def("run", RunUntilInterrupted)
      .def_property_readonly("notes", &Job::notes)
      .def_property_readonly("warnings", &Job::warnings);
}

}  // namespace
}  // namespace churnlab::python

// NOLINTNEXTLINE(readability-identifier-naming)
PYBIND11_MODULE(_core, module) { churnlab::python::Define(module); }

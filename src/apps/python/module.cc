// churnlab._core, which only the package's own modules use. _core.pyi describes it.

#include <pybind11/stl.h>

#include <future>

#include "apps/python/call.h"
#include "apps/python/command.h"
#include "apps/python/factories.h"
#include "apps/python/streams.h"
#include "base/output_file.h"
#include "base/remedy.h"
#include "churnlab/error.h"
#include "data/table/columns.h"

namespace churnlab::python {
namespace {

namespace py = pybind11;

// Python handles a signal only on its main thread, with the GIL. So the work goes to another.
Output RunUntilInterrupted(Call& call) {
  constexpr std::chrono::milliseconds kBetweenChecks(50);
  const py::gil_scoped_release unlocked;
  std::future<Output> output = std::async(std::launch::async, &Call::Run, &call);
  while (output.wait_for(kBetweenChecks) != std::future_status::ready) {
    const py::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() == 0) continue;
    call.cancelled = true;
    throw py::error_already_set();
  }
  return output.get();
}

std::unique_ptr<Call> MakeCall(const std::string& job,
                               const std::map<std::string, std::vector<std::string>>& words,
                               const py::dict& tables, AnyModel model, const py::dict& factories,
                               std::optional<size_t> piece,
                               std::optional<LifetimeModel> lifetimes) {
  HeldInputs held{
      {}, std::move(model), ImportFactories(factories), piece.value_or(0), std::move(lifetimes)};
  for (const auto& [name, table] : tables)
    held.tables[name.cast<std::string>()] = ImportRows(table);
  return std::make_unique<Call>(job, words, std::move(held), piece.has_value());
}

// By name, each job's help and its options, as the fields of _options.Option.
py::dict DescribeJobs() {
  constexpr std::array kTypes = {"flag",  "whole",  "number", "text",   "table", "model",
                                 "texts", "tables", "texts",  "wholes", "pairs", "arcs"};
  static_assert(kTypes.size() == static_cast<size_t>(OptionType::kArcs) + 1);
  py::dict jobs;
  for (const Job& job : JobTable()) {
    if (job.declare == nullptr) continue;
    const Request request(job);
    py::list options;
    for (const Option& one : request.settings.options)
      options.append(py::make_tuple(one.name, kTypes.at(static_cast<size_t>(one.type)),
                                    one.placeholder, one.help, one.default_value, one.required,
                                    one.shell_only));
    jobs[py::str(job.name)] = py::make_tuple(SpellAll(job.help), options);
  }
  return jobs;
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
    py::set_error(PyExc_ValueError, Printable(WithoutPasswords(error.what())).c_str());
  }
}

void Define(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::register_local_exception_translator(TranslateError);
  SetSpeller(SpellForPython);
  module.attr("jobs") = DescribeJobs();
  module.attr("version") = CHURNLAB_VERSION;
  module.def("heading_name", HeadingName);
  module.def("write_file", WriteFile, unlocked);
  module.def("run_command", RunCommand);

  DefineModel<ChurnModel>(module, "ChurnModel")
      .def_static("load", ChurnModel::Load, unlocked)
      .def_property_readonly("positive", &ChurnModel::positive);
  DefineModel<Synthesizer>(module, "Synthesizer")
      .def_property_readonly("holds_rows",
                             [](const Synthesizer& model) { return model.summary().holds_rows; })
      .def_static("load", Synthesizer::Load, unlocked);
  DefineModel<LifetimeModel>(module, "LifetimeModel")
      .def_static("load", LifetimeModel::Load, unlocked);
  DefineModel<BayesianNetwork>(module, "BayesianNetwork")
      .def_static("load", BayesianNetwork::Load, unlocked);

  py::class_<Rows>(module, "Rows")
      .def_readwrite("as_written", &Rows::as_written)
      .def_property_readonly("names", [](const Rows& rows) { return ColumnNames(rows.table); })
      .def(
          "__arrow_c_stream__",
          [](const Rows& rows, const py::object& /*schema*/) { return rows.Export(); },
          py::arg("requested_schema") = py::none());

  py::class_<Output>(module, "Output")
      .def_readonly("json", &Output::json)
      .def_readonly("text", &Output::text)
      .def_readonly("document", &Output::document)
      .def_property_readonly("model", [](const Output& output) { return output.model; })
      .def("take_tables", [](Output& output) {
        std::map<std::string, Rows> tables;
        for (auto& [name, rows] : output.tables) tables[name].table = std::move(rows.table);
        return tables;
      });

  py::class_<Call>(module, "Call")
      .def(py::init(&MakeCall))
      .def("run", RunUntilInterrupted)
      .def_readonly("notes", &Call::notes)
      .def_readonly("warnings", &Call::warnings);
}

}  // namespace
}  // namespace churnlab::python

// NOLINTNEXTLINE(readability-identifier-naming)
PYBIND11_MODULE(_core, module) { churnlab::python::Define(module); }

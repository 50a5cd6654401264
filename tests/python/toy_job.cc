// A job that is added through the job table alone. test_job_table.py looks for it everywhere.

#include "data/table/columns.h"
#include "jobs/shared_options.h"

namespace churnlab {
namespace {

JobRunner ToyJob(OptionList options) {
  auto& rows = options.New<size_t>() = 2;
  auto& end = options.New<std::string>() = "top";
  const TableInput& table = AddTable(options);
  AddTableFile(options);
  options.Whole("how-many", "Rows to keep", rows).Default(rows);
  options.Choice("end", {"top", "bottom"}, "Where to take them", end);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("kept", workspace.settings().output);
    RequireChoice("end", end, {"top", "bottom"});
    const Table all = table.Read(workspace);
    const RowList places = AllRows(all.rows());
    workspace.Output("kept").Write(
        Take(all, end == "top" ? std::span(places).first(rows) : std::span(places).last(rows)));
    return {SamplingSummary{rows}};
  };
}

[[maybe_unused]] const Job& added =
    JobTable().emplace_back(Job{"toy", "Keep a few rows", "t.csv -o few.csv", ToyJob});

}  // namespace
}  // namespace churnlab

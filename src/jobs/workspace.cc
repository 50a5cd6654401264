#include "jobs/workspace.h"

#include "base/checksum.h"

namespace churnlab {

RunRecord Workspace::Record(bool for_page) const {
  RunRecord run{context_.seconds(), context_.warnings()};
  if (for_page) {
    run.command = request_.Command();
    for (const std::string& input : request_.Inputs())
      run.inputs.push_back(
          {LocationName(input), held_.tables.contains(input) ? "" : Sha256OfFile(input, context_)});
  }
  run.seconds["total"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  return run;
}

TableSink& Workspace::OutputInDatabase(const std::string& table) {
  database_table_ = table;
  return database_.emplace(settings().output, table, context_);
}

std::string Workspace::CommitDatabase() {
  if (!database_) return "";
  database_->Commit();
  return fmt::format("the table {} in {}", Quote(database_table_), LocationName(settings().output));
}

RowReader Workspace::ReaderOf(const std::string& location) const {
  return held_.tables.contains(location) ? held_.tables.at(location) : ReadRows;
}

Table Workspace::Read(const std::string& location, const ReadOptions& options) {
  return ReadTable(ReaderOf(location), location, options, context_);
}

std::unique_ptr<TableSource> Workspace::Open(const std::string& location,
                                             const ReadOptions& options) {
  if (!held_.tables.contains(location)) return OpenTable(location, options, context_);
  return OpenTable(ReaderOf(location), location, options, context_);
}

}  // namespace churnlab

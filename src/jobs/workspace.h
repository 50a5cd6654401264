#pragma once

#include <chrono>

#include "churnlab/database.h"
#include "data/io/rows.h"
#include "jobs/job.h"
#include "jobs/run_record.h"

namespace churnlab {

// What a front end holds in memory for a job.
struct HeldInputs {
  // By the word that stands for each. Other words name files.
  std::map<std::string, RowReader> tables{};
  AnyModel model{};
  ClassifierFactories factories{};
  // For sampling a piece of a larger table: where it starts.
  size_t first_row = 0;
  // For the option "value".
  std::optional<LifetimeModel> lifetimes{};
};

// Where a job gets its inputs and puts its outputs: files for the command line, memory for Python.
class Workspace {
 public:
  Workspace(const Request& request, HeldInputs held, Observer& observer)
      : request_(request),
        held_(std::move(held)),
        context_(settings().seed, settings().threads, &observer) {}
  virtual ~Workspace() = default;

  [[nodiscard]] Context& context() { return context_; }
  [[nodiscard]] const Settings& settings() const { return request_.settings; }
  [[nodiscard]] const HeldInputs& held() const { return held_; }
  // A page's record also has the command, and a checksum of each input.
  [[nodiscard]] RunRecord Record(bool for_page) const;

  [[nodiscard]] RowReader ReaderOf(const std::string& location) const;
  Table Read(const std::string& location, const ReadOptions& options);
  virtual std::unique_ptr<TableSource> Open(const std::string& location,
                                            const ReadOptions& options);
  template <typename Model, typename... Args>
  [[nodiscard]] Model Load(const Args&... args) const {
    const Model* model = std::get_if<Model>(&held_.model);
    return model != nullptr ? *model : Model::Load(args...);
  }

  // A job names its outputs before it works, so that a bad destination is refused at once. In the
  // output folder, an output's name is its file's without the extension.
  virtual void ExpectFile(const std::string& /*name*/, const std::string& /*path*/) {}
  virtual void ExpectFolder(const std::vector<std::string>& /*files*/) {}
  virtual TableSink& Output(const std::string& name) = 0;
  // In place of an output: that table of the database that the option "output" names. A front end
  // commits it when all else is ready, and learns its description, or "" if there is none.
  TableSink& OutputInDatabase(const std::string& table);
  std::string CommitDatabase();
  // For a job that runs until it is cancelled, and then needs some seconds to end well.
  virtual void EndOnCancel(std::chrono::seconds /*needed*/) {}
  // The path of an entry of the output folder. Empty if there is no such folder.
  [[nodiscard]] virtual std::string InFolder(const std::string& /*entry*/) const { return ""; }

 private:
  const Request& request_;
  HeldInputs held_;
  Context context_;
  std::optional<DatabaseTable> database_;
  std::string database_table_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace churnlab

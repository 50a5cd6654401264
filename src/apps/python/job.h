#pragma once

#include <atomic>
#include <chrono>
#include <variant>

#include "apps/cli/arguments.h"
#include "churnlab/jobs.h"
#include "churnlab/network.h"
#include "data/io/rows.h"
#include "report/run_record.h"

namespace churnlab::python {

using Model = std::variant<std::monostate, ChurnModel, Synthesizer, BayesianNetwork>;

struct Outcome {
  std::string json;
  std::string text;
  // A page, or an exported network.
  std::string document;
  Model model;
  // By the name of the file that the command would write, less its extension.
  std::map<std::string, Table> tables;
};

// One command, with its tables, models and results in memory. It reads the command line's words, so
// that each option has one name, one default and one check.
class Job final : public Observer {
 public:
  struct Inputs {
    // Tables in memory, by the word that stands for each. Other words name files.
    std::map<std::string, RowReader> tables{};
    Model model{};
    ClassifierFactories factories{};
    // Set if the rows are a piece of a larger table: for sampling, where the piece starts.
    std::optional<size_t> piece{};
  };

  Job(const std::vector<std::string>& words, Inputs inputs);

  // Touches no Python object but through the inputs.
  Outcome Run();
  void Cancel() { cancelled_ = true; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] std::vector<std::string> warnings() const { return context_.warnings(); }

  void OnNote(std::string_view text) override { notes_.emplace_back(text); }
  [[nodiscard]] bool Cancelled() const override { return cancelled_; }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] RowReader ReaderOf(const std::string& location) const;
  Table Read(const std::string& location, const ReadOptions& options);
  Table ReadFirst();
  std::unique_ptr<TableSource> Open(const std::string& location, const ReadOptions& options);
  CampaignOptions Campaign();

  Outcome RunAnalyze();
  Outcome RunTrain();
  Outcome RunScore();
  Outcome RunFit();
  Outcome RunSample();
  Outcome RunAudit();
  Outcome RunStudy();
  Outcome RunNetworkLearn();
  Outcome RunOnNetwork();

  [[nodiscard]] RunRecord Record() const;
  [[nodiscard]] RunRecord RecordForPage() const;

  cli::Arguments arguments_;
  Inputs inputs_;
  std::atomic<bool> cancelled_ = false;
  std::vector<std::string> notes_;
  Clock::time_point started_ = Clock::now();
  Context context_;
};

}  // namespace churnlab::python

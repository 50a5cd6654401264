#pragma once

#include <variant>

#include "churnlab/campaign.h"
#include "churnlab/lifetime.h"
#include "churnlab/network.h"
#include "churnlab/serve.h"
#include "jobs/model_summary.h"
#include "jobs/option.h"

namespace churnlab {

class Workspace;

struct SamplingSummary {
  size_t rows;
  bool from_network = false;
  // If the rows are whole histories.
  size_t customers = 0;
  // If the generator is differentially private.
  std::optional<PrivacyGuarantee> privacy{};
};

struct ExportSummary {
  std::string dialect;
  size_t bytes;
};

// What a job can find. report/ has a ToText and a ToJson for each, and for some a ToHtml.
using AnySummary =
    std::variant<TableSummary, ModelSummary, TrainingSummary, AnalysisSummary, StudySummary,
                 AuditSummary, ScoringSummary, Evaluation, GeneratorSummary, SamplingSummary,
                 NetworkSummary, NetworkGraph, Posterior, IndependenceTest, LogSummary,
                 LifetimeSummary, BuyingSummary, Forecast, CampaignPlan, CampaignEffects,
                 ExportSummary, ServingSummary>;
using AnyModel =
    std::variant<std::monostate, ChurnModel, Synthesizer, BayesianNetwork, LifetimeModel>;

struct JobResult {
  AnySummary summary;
  // For the outputs named "model" and "document".
  AnyModel model{};
  std::string document{};
  // False if the option "check" should fail.
  bool passed = true;
};

using JobRunner = std::function<JobResult(Workspace&)>;

struct Job {
  // Such as "synth fit".
  std::string name;
  std::string help;
  // The words after the name.
  std::string example;
  // Adds the job's options, and returns what to run once they are given. Null for a heading, such
  // as "synth".
  JobRunner (*declare)(OptionList options) = nullptr;
};

// Everything that a user can ask, in the order of the help.
std::vector<Job>& JobTable();

// One use of a job: give `settings.options` their words, then run it.
struct Request {
  explicit Request(const Job& asked);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  [[nodiscard]] Option& Find(std::string_view option);
  // The tables and models that were named.
  [[nodiscard]] std::vector<std::string> Inputs() const;
  // As a page records it: without passwords, and without options that change no result.
  [[nodiscard]] std::string Command() const;

  const Job& job;
  Settings settings;
  JobRunner run;
};

}  // namespace churnlab

#pragma once

#include <memory>
#include <string>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "churnlab/results.h"
#include "churnlab/table.h"

// The things that churnlab does. Each throws InputError for bad input, and Interrupted if the
// context's observer cancels it. Models are immutable, cheap to copy and safe to share by threads.
// A churn model holds real values, and is as confidential as its table.
namespace churnlab {

class ChurnModel {
 public:
  // Defined inside the library only.
  struct Parts;

  static ChurnModel Load(const std::string& path);
  static ChurnModel Deserialize(std::string bytes);

  // The bytes of a model file.
  [[nodiscard]] std::string Serialize() const;
  // An earlier file at `path` stays whole if this fails.
  void Save(const std::string& path) const;

  // The target's value for a customer who left.
  [[nodiscard]] std::string positive() const;

  // Writes one row of `scores` for each row read, in order; and to `calls`, if given, those to
  // contact, best first. Memory is bounded, unless the customers must be ranked.
  ScoringSummary Score(TableSource& customers, const CampaignOptions& options, TableSink& scores,
                       Context& context, TableSink* calls = nullptr) const;
  [[nodiscard]] Evaluation Evaluate(TableSource& customers, const EvaluateOptions& options,
                                    Context& context) const;

 private:
  explicit ChurnModel(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

class Synthesizer {
 public:
  // Defined inside the library only.
  struct Parts;

  static Synthesizer Load(const std::string& path);
  static Synthesizer Deserialize(std::string bytes);

  [[nodiscard]] std::string Serialize() const;
  void Save(const std::string& path) const;

  [[nodiscard]] GeneratorSummary summary() const;
  // Those that it writes.
  [[nodiscard]] std::vector<std::string> columns() const;
  // Row i depends on the context's seed, but not on how many rows are asked for.
  void Sample(const SampleOptions& options, TableSink& sink, Context& context) const;

 private:
  explicit Synthesizer(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

struct Training {
  ChurnModel model;
  TrainingSummary summary;
};

struct Analysis {
  ChurnModel model;
  // Each row's risk comes from a model that never saw it.
  Table scores;
  // The current customers to contact, best first. It has no columns if none were given.
  Table calls;
  // It has no columns if the copy failed its audit for privacy.
  Table synthetic;
  AnalysisSummary summary;
};

// Screens the table, and trains nothing.
TableSummary Inspect(Table table, const RoleOptions& roles, Context& context);

Training Train(Table table, const RoleOptions& roles, const TrainOptions& options,
               Context& context);

// Only an explicit target makes a column the generator's label.
Synthesizer FitSynthesizer(Table table, const RoleOptions& roles, const GeneratorOptions& options,
                           Context& context);

// Judges any tool's synthetic table. It was learnt from `train`; `holdout` has other real
// customers.
AuditSummary Audit(Table train, const Table& holdout, const Table& synthetic,
                   const RoleOptions& roles, Context& context);

// Learns from `table`, and scores the current customers in `score` if there are any.
Analysis Analyze(Table table, const AnalyzeOptions& options, Context& context,
                 TableSource* score = nullptr);

// Measures whether training on synthetic rows gives a better model.
StudySummary Study(Table table, const RoleOptions& roles, const StudyOptions& options,
                   Context& context);

}  // namespace churnlab

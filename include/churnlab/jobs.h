#pragma once

#include "churnlab/churn_model.h"
#include "churnlab/synthesizer.h"

// The things that churnlab does. Each throws InputError for bad input, and Interrupted if the
// context's observer cancels it.
namespace churnlab {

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

// Differentially private. Read the table with ReadOptions::as_written, or the guarantee starts from
// the cells as they were typed. No screening is done, since it looks at the rows.
Synthesizer FitPrivateSynthesizer(Table table, const RoleOptions& roles, PrivacyOptions options,
                                  Context& context);

// Judges any tool's synthetic table. It was learnt from `train`; `holdout` has other real
// customers.
AuditSummary Audit(Table train, const Table& holdout, const Table& synthetic,
                   const RoleOptions& roles, Context& context,
                   const std::vector<std::string>& rules = {});

// Learns from `table`, and scores the current customers in `score` if there are any.
Analysis Analyze(Table table, const AnalyzeOptions& options, Context& context,
                 TableSource* score = nullptr);

// Measures whether training on synthetic rows gives a better model.
StudySummary Study(Table table, const RoleOptions& roles, const StudyOptions& options,
                   Context& context);

}  // namespace churnlab

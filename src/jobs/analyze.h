#pragma once

#include "jobs/logs.h"
#include "jobs/train.h"
#include "jobs/workspace.h"

namespace churnlab {

// Refuses campaign options that cannot work, before anything is trained.
void CheckRetention(const Dataset& dataset, const CampaignOptions& options, bool has_current);
// Decides whom to contact, and fills in the scores, the calls and their parts of the summary.
// `as_written` is the screened table without its date shifts. `current` may be null.
void PlanRetention(const Dataset& dataset, const Table& as_written,
                   const ValidatedTraining& trained, const AnalyzeOptions& options,
                   TableSource* current, ListPreview& preview, Context& context,
                   Analysis& analysis);
// The same for logs, which have the current customers too.
void PlanRetention(const Dataset& dataset, const Logs& logs, const LogOptions& input,
                   const ValidatedTraining& trained, const CampaignOptions& options,
                   ListPreview& preview, Context& context, Analysis& analysis);

// The outputs of `analyze`, which `demo` shares.
void ExpectAnalysis(Workspace& workspace, bool with_calls,
                    std::vector<std::string> more_files = {});
JobResult HandOver(const Analysis& analysis, Workspace& workspace);

struct AuditedCopy {
  Synthesizer synthesizer;
  AuditSummary audit;
  // It has no columns if it gives customers away.
  Table table;
};

// A synthetic table of the dataset's size, learnt from the split's training rows.
AuditedCopy MakeCopy(const Dataset& dataset, Split split, GeneratorOptions options,
                     Context& context);

}  // namespace churnlab

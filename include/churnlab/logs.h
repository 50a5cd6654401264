#pragma once

#include "churnlab/io.h"
#include "churnlab/jobs.h"
#include "churnlab/lifetime_model.h"

// The jobs of jobs.h, for purchases and events in place of a labelled table. In RoleOptions, `id`
// and `time` name the logs' columns, and `target` a customer table's column of exit dates.
namespace churnlab {

// Defined inside the library only.
struct ReadJob;

// A log, a customer table or a panel, at a location as in io.h.
struct LogSource {
  std::string location{};
  ReadOptions read{};
  // For the library's front ends, which may hold the rows in memory.
  std::function<void(const ReadJob&)> reader{};
};

struct LogOptions {
  // If the first is a log, its events show who is active. Otherwise those of every log do.
  std::vector<LogSource> sources{};
  // How far ahead churn is predicted: 90d, 12w or 3m. A model has its own.
  std::string horizon{};
  // The column of amounts. Empty means guess.
  std::string amount{};
  // The most dates to make rows for, today among them.
  int snapshots = 12;
  // Whether the call list may have customers who were not active within the last horizon, and so
  // count as having left.
  bool call_lapsed = false;
  // If set, it gives today's customers the column LifetimeModel::kValueColumn, counting as far
  // ahead as its own horizon or else this one.
  std::optional<LifetimeModel> lifetimes{};
  std::string lifetimes_horizon{};
};

// Writes one row for each customer and date: the identifier, as_of, the features and churned.
LogSummary MakeFeatures(const LogOptions& logs, const RoleOptions& roles, TableSink& rows,
                        Context& context);

TableSummary InspectLogs(const LogOptions& logs, const RoleOptions& roles, Context& context);
Training TrainOnLogs(const LogOptions& logs, const RoleOptions& roles, const TrainOptions& options,
                     Context& context);
// The scores and the calls are for today. The drivers and the synthetic copy are of the rows of the
// last date whose outcome is known.
Analysis AnalyzeLogs(LogOptions logs, AnalyzeOptions options, Context& context);

// For a model that was trained on logs. They are like ChurnModel's Score and Evaluate, for today
// and for the last date whose horizon has ended.
ScoringSummary ScoreLogs(const ChurnModel& model, const LogOptions& logs, CampaignOptions options,
                         TableSink& scores, Context& context, TableSink* calls = nullptr);
Evaluation EvaluateLogs(const ChurnModel& model, const LogOptions& logs, EvaluateOptions options,
                        Context& context);

}  // namespace churnlab

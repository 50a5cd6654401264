#pragma once

#include "analysis/campaign/campaign.h"
#include "churnlab/logs.h"
#include "data/dataset/dataset.h"
#include "data/events/snapshots.h"

// The steps that the jobs on logs share.
namespace churnlab {

// Logs that have been read, joined and dated.
struct Logs {
  [[nodiscard]] Snapshots At(std::vector<SnapshotDate> some) const {
    return {history, *recipe, std::move(some), today_is_last};
  }
  // Of the rows for those dates.
  [[nodiscard]] LogSummary Summarize(const std::vector<SnapshotDate>& some) const;

  History history;
  std::shared_ptr<const LogRecipe> recipe{};
  // The earliest first, and today last.
  std::vector<SnapshotDate> dates{};
  // False if the user gave the as-of date.
  bool today_is_last = true;
  // The customer tables' columns that are no features.
  std::vector<ColumnSummary> unused{};
};

// Nothing if the text is empty.
std::optional<Day> AsOfDay(const std::string& text);
// Its sheet or its query, if it has one.
std::string PartOf(const LogSource& source);
Source ReadOne(const LogSource& source, const LayoutChooser& choose, std::optional<Day> as_of,
               Context& context);

// Reads the sources, and finds what they are and which features to make.
// If `is_log`, a single source need have no customer who comes twice.
Logs LearnLogs(const LogOptions& options, const RoleOptions& roles, Context& context,
               bool is_log = false);
// Reads the sources as a model's recipe says. They may come in any order. The dates are today, and
// the last whose horizon has ended if there is one.
Logs ReadLogsLike(const std::shared_ptr<const LogRecipe>& recipe, const LogOptions& options,
                  const std::string& as_of, Context& context);
// Looks at its first rows.
bool IsLog(const LogSource& source, const RoleOptions& roles, Context& context);
// Refuses a table that is a log and does not say who left, and suggests a horizon.
void RefuseLog(const Table& table, const RoleOptions& roles, Context& context);

// The rows of those dates, screened. If they are too many, they are those of a sample of customers.
Dataset RowsAt(const Logs& logs, const std::vector<SnapshotDate>& dates, const RoleOptions& roles,
               Context& context);
// The labelled rows. Refuses too short a history to train on earlier dates and test on a later one.
Dataset PastRows(const Logs& logs, const RoleOptions& roles, Context& context);

// If the value is a log's amount, it becomes what each customer spent in a horizon.
void ValueBySpend(const LogRecipe& recipe, MoneyOptions& money);
// Scores today's customers. The customer tables' columns may be carried.
ScoringSummary ScoreToday(const ChurnModel& model, const Logs& logs, const LogOptions& input,
                          const CampaignOptions& options, Campaign::Outputs outputs,
                          Context& context);

}  // namespace churnlab

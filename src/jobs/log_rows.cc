// From Logs to rows: to learn from, to measure on and to score.

#include "analysis/campaign/scoring.h"
#include "analysis/lifetime/buyers.h"
#include "analysis/screening/screening.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/events/feature_list.h"
#include "data/table/collector.h"
#include "jobs/lifetime_options.h"
#include "jobs/logs.h"

namespace churnlab {
namespace {

Table Collect(const Snapshots& snapshots, const RowList& customers, const Logs& logs,
              Context& context) {
  TableCollector rows;
  snapshots.Write(customers, rows, context);
  if (rows.table.rows() == 0)
    Fail("{} has nobody who was a customer on the dates in question.",
         logs.history.sources.front().log.name);
  return std::move(rows.table);
}

// Of today's rows. An exit that is dated later has been announced, unless most have one: those are
// the ends of contracts.
RowList CountedAsLeft(const Logs& logs, const RowList& customers,
                      const std::vector<double>& silences, bool call_lapsed) {
  const History& history = logs.history;
  const Day today = logs.dates.back().day;
  const bool has_exits = logs.recipe->HasExits();
  RowList rows = AllRows(customers.size());
  std::erase_if(rows, [&](size_t row) {
    const size_t customer = customers[row];
    if (has_exits)
      return !logs.today_is_last ||
             history.ExitAfter(customer, today).value_or(history.exits[customer]) == kNeverDay;
    const double silence =
        std::isnan(silences[row]) ? today - history.joined[customer] : silences[row];
    return !history.gone[customer] && (call_lapsed || silence < logs.recipe->horizon.Days());
  });
  return has_exits && 2 * rows.size() > customers.size() ? RowList() : rows;
}

// Those who count as having left are marked so. The tables' other columns follow the label.
Table TodaysRows(const Logs& logs, bool call_lapsed, Context& context) {
  const History& history = logs.history;
  const Snapshots snapshots = logs.At({logs.dates.back()});
  const RowList customers = snapshots.Members();
  Table table = Collect(snapshots, customers, logs, context);
  for (const size_t row :
       CountedAsLeft(logs, customers, table.Get(logs.recipe->recency()).numbers, call_lapsed))
    table.columns.back().numbers[row] = 1;
  const std::vector<double> dates = table.Get(LogRecipe::kDateColumn).numbers;
  for (size_t source = 0; source < history.sources.size(); ++source) {
    for (const Column& column : history.sources[source].table.columns) {
      if (column.size() > 0 && !table.Find(column.spec.name))
        table.columns.push_back(JoinAsOf(history, source, column, nullptr, customers, dates));
    }
  }
  return table;
}

// For today's rows. The risk of leaving is the churn model's to add, so it is not counted here too.
Column BuyersValues(const LifetimeModel& model, const Logs& logs, const ForecastOptions& options,
                    const Context& context) {
  const SnapshotDate& today = logs.dates.back();
  const BuyerForecast forecast =
      ForecastBuyers(LifetimeModel::Parts::Of(model), logs.history, today.day, options, context);
  if (forecast.totals.value.empty())
    Fail("A lifetime model gives values only if its log and this one have amounts.");
  return {{.name = LifetimeModel::kValueColumn},
          Take(forecast.values_if_alive, logs.At({today}).Members())};
}

}  // namespace

LogSummary Logs::Summarize(const std::vector<SnapshotDate>& some) const {
  constexpr std::array kShapes = {"log", "panel", "table"};
  const Snapshots snapshots = At(some);
  const auto [rows, positives, leavers, returned] = snapshots.Count();
  const auto exits = std::ranges::find_if(recipe->sources, &SourceLayout::DatesExits);
  LogSummary summary{.horizon = recipe->horizon.Words(),
                     .horizon_days = recipe->horizon.Days(),
                     .rows = rows,
                     .customers = snapshots.Members().size(),
                     .positives = positives,
                     .exit_column = !recipe->HasExits()   ? ""
                                    : exits->exit.empty() ? exits->status
                                                          : exits->exit,
                     .event = ActivityNoun(recipe->sources),
                     .leavers = leavers,
                     .returned = returned,
                     .columns = FeatureNames(*recipe)};
  for (const auto& [layout, log, table] : history.sources)
    summary.inputs.push_back({log.name, kShapes.at(static_cast<size_t>(layout.shape)),
                              log.days.size(), layout.id, layout.time, layout.amount});
  for (const SnapshotDate& date : some) summary.as_of.push_back(FormatDay(date.day));
  for (const ColumnSummary& column : unused) {
    if (column.role == Role::kDropped) summary.left_out.push_back(column.name);
  }
  return summary;
}

Dataset RowsAt(const Logs& logs, const std::vector<SnapshotDate>& dates, const RoleOptions& roles,
               Context& context) {
  constexpr size_t kEnoughRows = 500'000;
  const Snapshots snapshots = logs.At(dates);
  RowList customers = ShuffledCustomers(logs.history);
  if (const size_t rows = snapshots.Count().rows; rows > kEnoughRows) {
    customers.resize(customers.size() * kEnoughRows / rows);
    context.Note(fmt::format("The logs give {}, so those of {} at random are used.",
                             Counted(rows, "row"), Counted(customers.size(), "customer")));
  }
  std::ranges::sort(customers);
  Dataset dataset =
      ScreenSnapshots(Collect(snapshots, customers, logs, context), logs.recipe, roles, context);
  dataset.summary.log = logs.Summarize(logs.dates);
  for (const ColumnSummary& column : logs.unused) {
    if (!dataset.table.Find(column.name)) dataset.summary.columns.push_back(column);
  }
  return dataset;
}

Dataset PastRows(const Logs& logs, const RoleOptions& roles, Context& context) {
  const LogRecipe& recipe = *logs.recipe;
  if (logs.dates.size() < 3) {
    const int span = recipe.last_day - recipe.first_day;
    Fail(
        "Training needs a date to learn from and a later one to test on, each with {} after it: "
        "about {} of events, and "
        "[[snapshots]] of 3 or more. The logs have {}, from {} to {}. Add history, or pass a "
        "shorter [[horizon]].",
        recipe.horizon.Words(), Counted(5 * recipe.horizon.Days() / 2 + 2, "day"),
        Grouped(span + 1), FormatDay(recipe.first_day), FormatDay(recipe.last_day));
  }
  return RowsAt(logs, {logs.dates.begin(), logs.dates.end() - 1}, roles, context);
}

void ValueBySpend(const LogRecipe& recipe, MoneyOptions& money) {
  for (const EventFeature& feature : recipe.events) {
    if (feature.statistic != EventFeature::Statistic::kSumToLast || feature.source < 0 ||
        money.value.empty())
      continue;
    const SourceLayout& log = recipe.sources[feature.source];
    if (log.shape != SourceLayout::Shape::kLog || Fold(log.amount) != Fold(money.value)) continue;
    if (money.months)
      Fail("[[months]] is not for a log's amount: a customer is worth their {}.", feature.name);
    money.value = feature.name;
  }
}

ScoringSummary ScoreToday(const ChurnModel& model, const Logs& logs, const LogOptions& input,
                          const CampaignOptions& options, Campaign::Outputs outputs,
                          Context& context) {
  const ForecastOptions forecast{.horizon = input.lifetimes_horizon,
                                 .as_of = FormatDay(logs.dates.back().day)};
  Table rows = TodaysRows(logs, input.call_lapsed, context);
  const bool of_shop = input.lifetimes && input.lifetimes->IsOfShop();
  if (of_shop) rows.columns.push_back(BuyersValues(*input.lifetimes, logs, forecast, context));
  const ValuedCustomers customers(OpenTable(std::move(rows), context),
                                  of_shop ? std::nullopt : input.lifetimes, forecast, context);
  ScoringSummary summary =
      ScoreCustomers(ChurnModel::Parts::Of(model), *customers.get(), options, outputs, context);
  summary.as_of = forecast.as_of;
  summary.log = logs.Summarize({logs.dates.back()});
  return summary;
}

}  // namespace churnlab

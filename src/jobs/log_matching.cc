// From sources to Logs for a model, whose recipe says what each must be.

#include "base/fail.h"
#include "base/subtask.h"
#include "base/text.h"
#include "data/events/layout.h"
#include "jobs/logs.h"

namespace churnlab {
namespace {

std::vector<std::string> NeededColumns(const LogRecipe& recipe, int index) {
  const SourceLayout& layout = recipe.sources[index];
  std::vector<std::string> needed = layout.measures;
  needed.insert(needed.begin(), {layout.id, layout.time, layout.amount, layout.quantity,
                                 layout.order, layout.kind, layout.exit, layout.status});
  for (const JoinedFeature& feature : recipe.joined) {
    if (feature.source == index) needed.insert(needed.end(), {feature.column, feature.known_from});
  }
  std::erase(needed, "");
  return needed;
}

// Of the recipe's sources that are not `taken` and whose columns the table has: the one of the same
// name, or else the one that needs the most, or else the first.
int MatchSource(const LogRecipe& recipe, const std::vector<Source>& taken, const Table& table,
                const std::string& noun) {
  int best = -1;
  std::tuple<double, bool, size_t> best_score;
  std::vector<std::string> best_lacks;
  for (int index = 0; index < std::ssize(recipe.sources); ++index) {
    if (!taken[index].log.starts.empty()) continue;
    std::vector<std::string> lacks = NeededColumns(recipe, index);
    const size_t needed = lacks.size();
    std::erase_if(lacks, [&](const std::string& name) { return table.Find(name).has_value(); });
    const bool has_noun = !noun.empty() && recipe.sources[index].noun == noun;
    const std::tuple score(-static_cast<double>(lacks.size()) / static_cast<double>(needed),
                           has_noun, needed);
    if (best < 0 || score > best_score)
      std::tie(best, best_score, best_lacks) = std::tuple(index, score, lacks);
  }
  if (best_lacks.empty()) return best;
  Fail("{} lacks {}, which the model needs. It has {}.", table.name, QuoteList(best_lacks),
       QuoteList(ColumnNames(table)));
}

// Features of a log that starts late would take every customer for a new one.
void RequireHistory(const LogRecipe& recipe, const Period& period, const History& history,
                    bool refuses, Context& context) {
  const auto shows_activity = [](const Source& one) { return one.layout.shows_activity; };
  const std::string& name = std::ranges::find_if(history.sources, shows_activity)->log.name;
  const int trained = recipe.last_day - recipe.first_day;
  const int given = period.today - period.first;
  const int longest = std::ranges::max(recipe.events, {}, &EventFeature::window).window;
  if (10 * given >= 9 * trained || period.first <= recipe.first_day + recipe.horizon.Days() / 2)
    return;
  const std::string fact =
      fmt::format("{} has {} of events, from {}, and the model learnt from {}.", name,
                  Counted(given + 1, "day"), FormatDay(period.first), Grouped(trained + 1));
  if (refuses && 4 * given < 3 * std::min(longest, trained))
    Fail("{} Export each customer's whole history.", fact);
  context.Warn(fact + " Features such as the days since the first event are cut short.");
}

}  // namespace

Logs ReadLogsLike(const std::shared_ptr<const LogRecipe>& recipe, const LogOptions& options,
                  const std::string& as_of, Context& context) {
  // Fewer customers than this need not have an event on the first day or the last.
  constexpr size_t kManyCustomers = 100;
  if (!recipe) Fail("This model was trained on a table, and not on logs. It takes no [[events]].");
  if (options.sources.size() != recipe->sources.size()) {
    Fail(
        "The model was trained on {}, and is given {}. Pass the same ones, each after the first "
        "with [[events]].",
        Counted(recipe->sources.size(), "input"), options.sources.size());
  }
  if (!options.horizon.empty() &&
      std::abs(Horizon::Parse(options.horizon).Days() - recipe->horizon.Days()) >
          (recipe->horizon.months ? 15 : 0))
    Fail("The model predicts {} ahead. For another [[horizon]], train again.",
         recipe->horizon.Words());
  std::vector<Source> sources(recipe->sources.size());
  for (const LogSource& source : options.sources) {
    int index = 0;
    const auto match = [&](const Table& rows, bool /*whole*/) {
      index = MatchSource(*recipe, sources, rows,
                          NounIn(PartOf(source).empty() ? rows.name : PartOf(source)));
      return recipe->sources[index];
    };
    Source read = ReadOne(source, match, AsOfDay(as_of), context);
    read.log.refunds = read.layout.refunds;
    sources[index] = std::move(read);
  }
  Logs logs{JoinSources(std::move(sources), recipe->Roster(), context), recipe, {}, as_of.empty()};
  DateCustomers(logs.history);
  Subtask silent(context, 1, [](double /*fraction*/) {});
  const bool few = logs.history.ids.size() < kManyCustomers;
  Period period = FindPeriod(logs.history, AsOfDay(as_of), few ? silent.context() : context);
  if (few) period.today = AsOfDay(as_of).value_or(std::max(period.today, recipe->last_day));
  RequireHistory(*recipe, period, logs.history, /*refuses=*/!few, context);
  logs.dates = PlanDates(logs.history, *recipe, period, 2);
  for (SnapshotDate& date : logs.dates) date.purchases = recipe->purchases;
  return logs;
}

}  // namespace churnlab

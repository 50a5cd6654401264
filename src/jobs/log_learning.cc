// From sources to Logs: for training, where all must be guessed, and for a model, whose recipe
// says.

#include "analysis/screening/customer_columns.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/events/feature_list.h"
#include "data/events/layout.h"
#include "jobs/logs.h"

namespace churnlab {
namespace {

using Shape = SourceLayout::Shape;

void CheckLogOptions(const LogOptions& options, const RoleOptions& roles) {
  constexpr size_t kMostSources = 20;
  constexpr int kMostSnapshots = 1000;
  if (options.sources.empty() || options.sources.size() > kMostSources)
    Fail("There may be from 1 to {} logs and tables, not {}.", kMostSources,
         options.sources.size());
  if (options.snapshots < 1 || options.snapshots > kMostSnapshots)
    Fail("[[snapshots]] must be from 1 to {}.", Grouped(kMostSnapshots));
  if (roles.treatment.given())
    Fail(
        "[[treatment]] and [[list]] are for a table that says who left. `features` makes one from "
        "logs.");
  if (!roles.group.empty() || !roles.weight.empty())
    Fail("[[group]] and [[weight]] are not for logs, where each customer counts once.");
}

std::vector<Source> ReadAndGuess(const LogOptions& options, const RoleOptions& roles, bool is_log,
                                 Context& context) {
  LayoutHints hints{
      .id = roles.id, .time = roles.time, .amount = options.amount, .unwanted = roles.drop};
  hints.unwanted.insert(hints.unwanted.end(), roles.personal.begin(), roles.personal.end());
  hints.is_log = is_log && options.sources.size() == 1;
  hints.has_exits = [&](const Table& table) {
    SourceLayout found;
    FindExits(table, roles, found);
    return !found.exit.empty();
  };
  std::vector<Source> sources;
  for (const LogSource& source : options.sources) {
    hints.part = PartOf(source);
    hints.leads = sources.empty() && options.sources.size() > 1;
    const auto guess = [&](const Table& rows, bool whole) {
      return GuessLayout(rows, whole, hints);
    };
    Source read = ReadOne(source, guess, AsOfDay(roles.as_of), context);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].log.name == read.log.name &&
          options.sources[i].read.query == source.read.query)
        Fail("{} is given twice. Name a sheet with [[sheet]], and another as {}.", read.log.name,
             Spell("events", "SHEET"));
    }
    hints.earlier_id = sources.empty() ? read.layout.id : hints.earlier_id;
    sources.push_back(std::move(read));
  }
  return sources;
}

void RequireInSome(const std::vector<Source>& sources, std::vector<std::string> others,
                   const std::vector<std::string>& wanted, std::string_view option) {
  for (const Source& source : sources) {
    for (const Column& column : source.table.columns) {
      if (!FindName(others, column.spec.name)) others.push_back(column.spec.name);
    }
  }
  for (const std::string& name : wanted) {
    if (!name.empty())
      RequireName(others, name, sources.size() == 1 ? sources[0].log.name : "The input", option);
  }
}

void NoteLayout(const Source& source, Context& context) {
  const SourceLayout& layout = source.layout;
  if (layout.shape == Shape::kTable)
    return context.Note(fmt::format("{} has one row for each {}, and is joined.", source.log.name,
                                    Quote(layout.id)));
  context.Note(Message(
      "{} is a {}: the customer is {}, the time {}{}{}. [[id]], [[time]] and [[value]] overrule "
      "this.",
      source.log.name, layout.shape == Shape::kLog ? "log" : "panel", Quote(layout.id),
      Quote(layout.time), layout.amount.empty() ? "" : " and the amount " + Quote(layout.amount),
      layout.quantity.empty() ? "" : " times " + Quote(layout.quantity)));
}

// Only the first table that says when customers left is believed.
void FindAllExits(std::vector<Source>& sources, const RoleOptions& roles) {
  bool dated = false;
  for (Source& source : sources) {
    if (source.layout.shape == Shape::kLog) continue;
    FindExits(source.table, roles, source.layout);
    if (dated && source.layout.DatesExits()) source.layout.exit = source.layout.status = "";
    dated = dated || source.layout.DatesExits();
  }
  if (roles.target.empty() || dated) return;
  Fail(
      "With logs, [[target]] names the dates on which customers left, in a table with one row for "
      "each. {} is no such "
      "column. Without it, those with no event within the horizon have left.",
      Quote(roles.target));
}

CustomerColumns ChooseAllColumns(History& history, const RoleOptions& roles, Context& context) {
  CustomerColumns found;
  for (int index = 0; index < std::ssize(history.sources); ++index) {
    Source& source = history.sources[index];
    if (source.layout.shape == Shape::kLog) continue;
    std::vector<ActiveSpan> activity(source.table.rows(), {kNeverDay, kNeverDay});
    for (size_t c = 0; c < history.ids.size(); ++c) {
      for (auto [i, end] = history.Events(index, c); i < end; ++i)
        activity[source.log.rows[i]] = {history.first_active[c], history.last_active[c]};
    }
    const size_t earlier = found.unused.size();
    ChooseCustomerColumns(source.table, index, activity, roles, source.layout, found);
    std::vector<std::string> changing;
    bool may_be_exits = false;
    for (const ColumnSummary& column : std::span(found.unused).subspan(earlier)) {
      if (column.role != Role::kDropped) continue;
      changing.push_back(column.name);
      may_be_exits = may_be_exits || (column.type == ColumnType::kDate && column.missing > 0 &&
                                      source.layout.exit.empty());
    }
    if (changing.empty()) continue;
    context.Warn(Message(
        "{} describes today, so these columns are left out: {}. They may have changed "
        "since a past date, and so "
        "give the outcome away. [[keep]] uses one that has not.{}",
        source.log.name, QuoteList(changing),
        may_be_exits
            ? Message(" If one has the dates on which customers left, pass it to [[target]].")
            : ""));
  }
  return found;
}

// The identifier and the two fixed columns keep their names.
void NameUniquely(LogRecipe& recipe) {
  std::vector<std::string> taken = {recipe.id(), LogRecipe::kDateColumn, LogRecipe::kLabelColumn};
  const auto claim = [&](std::string& name) {
    const std::string wanted = name;
    for (int n = 2; FindName(taken, name); ++n) name = fmt::format("{}_{}", wanted, n);
    taken.push_back(name);
  };
  for (EventFeature& feature : recipe.events) claim(feature.name);
  for (JoinedFeature& feature : recipe.joined) claim(feature.name);
}

Horizon InMonths(Horizon days, Context& context) {
  const Horizon months{static_cast<int>(std::lround(days.count * 12 / 365.25)), /*months=*/true};
  if (months.count == 0)
    Fail("The outcome is known only by month, so [[horizon]] must be 1m or more.");
  context.Note(
      fmt::format("The outcome is known only by month, so the horizon is {}.", months.Words()));
  return months;
}

void WarnOfUndatedExits(const Logs& logs, Context& context) {
  const size_t gone = std::ranges::count(logs.history.gone, true);
  if (gone == 0) return;
  context.Warn(fmt::format("{} marked as having left with no date of leaving. {}",
                           Counted(gone, "customer") + (gone == 1 ? " is" : " are"),
                           logs.recipe->HasExits()
                               ? "They are left out."
                               : "They are not called, but only the logs say who left when."));
}

}  // namespace

std::optional<Day> AsOfDay(const std::string& text) {
  const std::optional<double> date = ParseAsOf(text);
  return date ? std::optional(DayAt(*date)) : std::nullopt;
}

std::string PartOf(const LogSource& source) { return source.read.query + source.read.sheet; }

Source ReadOne(const LogSource& source, const LayoutChooser& choose, std::optional<Day> as_of,
               Context& context) {
  return ReadSource(source.reader ? source.reader : ReadRows, source.location, source.read, choose,
                    as_of, context);
}

Logs LearnLogs(const LogOptions& options, const RoleOptions& roles, Context& context, bool is_log) {
  CheckLogOptions(options, roles);
  const auto recipe = std::make_shared<LogRecipe>();
  if (!options.horizon.empty()) recipe->horizon = Horizon::Parse(options.horizon);
  std::vector<Source> sources = ReadAndGuess(options, roles, is_log, context);
  RequireInSome(sources, {}, {roles.id}, "id");
  RequireInSome(sources, {}, {roles.time}, "time");
  RequireInSome(sources, {}, {roles.target}, "target");
  RequireInSome(sources, {}, roles.personal, "personal");
  if (!ParseValue(options.amount, /*date=*/false))
    RequireInSome(sources, {}, {options.amount}, "value");
  if (std::ranges::all_of(sources, [](const Source& one) { return one.layout.time.empty(); })) {
    Fail(
        "{} is not a log: no customer has rows at two times. Add one with [[events]], or name its "
        "columns with [[id]] and "
        "[[time]]. A table that says who left needs no [[horizon]].",
        sources.back().log.name);
  }
  FindAllExits(sources, roles);
  CompleteLayouts(sources);
  for (const Source& source : sources) {
    NoteLayout(source, context);
    recipe->sources.push_back(source.layout);
  }
  Logs logs{
      JoinSources(std::move(sources), recipe->Roster(), context), recipe, {}, roles.as_of.empty()};
  History& history = logs.history;
  if (options.horizon.empty())
    Fail("A log needs a horizon. {}", SuggestHorizon(history, ActivityNoun(recipe->sources)));

  CustomerColumns columns = ChooseAllColumns(history, roles, context);
  for (size_t i = 0; i < history.sources.size(); ++i)
    recipe->sources[i] = history.sources[i].layout;
  DateCustomers(history);
  if (!recipe->horizon.months && GoesByMonth(history))
    recipe->horizon = InMonths(recipe->horizon, context);
  recipe->events = ListEventFeatures(history, *recipe);
  recipe->joined = std::move(columns.used);
  logs.unused = std::move(columns.unused);
  NameUniquely(*recipe);
  const std::vector<std::string> features = FeatureNames(*recipe);
  RequireInSome(history.sources, features, roles.drop, "drop");
  RequireInSome(history.sources, features, roles.keep, "keep");
  WarnOfUndatedExits(logs, context);

  const Period period = FindPeriod(history, AsOfDay(roles.as_of), context);
  logs.dates = PlanDates(history, *recipe, period, options.snapshots);
  FitPurchases(history, logs.dates, context);
  recipe->purchases = logs.dates.back().purchases;
  recipe->first_day = std::min(period.first, period.today);
  recipe->last_day = period.today;
  return logs;
}

}  // namespace churnlab

#include "analysis/screening/stays/steps.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"
#include "math/metrics/association.h"

namespace churnlab {
namespace {

TimeUnit UnitNamedIn(const ColumnName& name) {
  using enum TimeUnit;
  for (const auto& [term, unit] : {std::pair(Term::kDays, kDay),
                                   {Term::kWeeks, kWeek},
                                   {Term::kMonths, kMonth},
                                   {Term::kQuarters, kQuarter},
                                   {Term::kYears, kYear}}) {
    if (name.Mentions(term)) return unit;
  }
  return kUnknown;
}

bool NamesEntry(const ColumnName& name) {
  return name.HasWord({"entry"}) || name.Contains({"observedfrom", "seenfrom", "observationstart",
                                                   "windowstart", "watchedfrom"});
}

// How surely the column holds tenures: 3 or 2 plainly, 1 if nothing else does, and 0 if not.
int TenureRank(const Column& column) {
  const ColumnName name(column.spec.name);
  if (column.spec.type != ColumnType::kNumber || NamesEntry(name) ||
      !(column.spec.role == Role::kFeature || column.spec.role == Role::kLeak))
    return 0;
  const bool has_unit = UnitNamedIn(name) != TimeUnit::kUnknown;
  if (name.Mentions(Term::kTenure)) {
    if (name.HasWord({"group", "band", "bin", "log", "ratio", "per", "avg", "mean", "score"}))
      return 0;
    return name.Is(Term::kTenure) || has_unit ? 3 : 2;
  }
  if (name.HasWord({"last", "latest", "recent"})) return 0;
  if ((has_unit && name.HasWord({"since"}) && name.Mentions(Term::kStart)) ||
      name.Is({"months", "weeks", "days", "years"}))
    return 2;
  // "month" and "day" are also those of the calendar.
  const std::vector<double> sorted = SortedNumbers(column, AllRows(column.size()));
  const double most = sorted.empty() ? 0 : sorted.back();
  return name.Is({"time", "week", "t"}) ||
                 (name.Is({"month", "day"}) && most > 31 && most < 1900) ||
                 name.SaysOnly(Term::kStaying, {Term::kDays, Term::kWeeks, Term::kMonths}) ||
                 (name.HasWord({"duration", "lifetime", "lifespan", "survival"}) &&
                  !name.Mentions(Term::kAmount) && !name.HasWord({"call", "session", "contract"}))
             ? 1
             : 0;
}

const Column& RequireDates(const Dataset& dataset, const Table& dates, const std::string& name,
                           std::string_view option) {
  const Table& table = dataset.table;
  const Column& named = table.columns[RequireName(ColumnNames(table), name, table.name, option)];
  if (const Column* found = FindColumn(dates, named.spec.name)) return *found;
  Fail("{}, column {}: {} needs dates. {} reads them.", table.name, Quote(name), Spell(option),
       Spell("type", name + "=date"));
}

// The dates that the user has not set aside, and that are neither the target nor the period.
std::vector<const Column*> FreeDates(const Dataset& dataset, const Table& dates) {
  std::vector<const Column*> free;
  for (const Column& column : dates.columns) {
    const Role role = dataset.table.Get(column.spec.name).spec.role;
    if (role == Role::kFeature || role == Role::kLeak || role == Role::kConstant)
      free.push_back(&column);
  }
  return free;
}

bool HasDate(const Column& dates, size_t row) {
  return !dates.IsMissing(row) && !IsNever(dates.numbers[row]);
}

// Nearly all who left have it. It is named for leaving, or nearly none of the others have it.
const Column* GuessEnd(const Dataset& dataset, const Table& dates) {
  if (dataset.outcome.exit_dates) return FindColumn(dates, dataset.NameOf(dataset.outcome.column));
  const Column* best = nullptr;
  for (const Column* column : FreeDates(dataset, dates)) {
    std::array<double, 2> rows{};
    std::array<double, 2> dated{};
    for (const size_t row : LabelledRows(dataset.outcome.labels)) {
      ++rows.at(dataset.outcome.labels[row]);
      dated.at(dataset.outcome.labels[row]) += HasDate(*column, row) ? 1 : 0;
    }
    const ColumnName name(column->spec.name);
    const bool named = name.Mentions(Term::kChurn) || name.Mentions(Term::kLeaving) ||
                       (name.Mentions(Term::kEnd) && !name.HasWord({"contract", "trial"}));
    const bool theirs_alone = dated[0] <= 0.25 * rows[0];
    if (dated[1] < rows[1] / 2 || name.Mentions(Term::kStart) || !(named || theirs_alone)) continue;
    if (best == nullptr || (named && theirs_alone)) best = column;
  }
  return best;
}

// Of those named like a start, the earliest. Beside an end, the only other date will do.
const Column* GuessStart(const Dataset& dataset, const Table& dates, const Column* end) {
  std::vector<const Column*> columns = FreeDates(dataset, dates);
  std::erase_if(columns, [&](const Column* column) {
    const ColumnName name(column->spec.name);
    return column == end || name.Mentions(Term::kLatest) || name.Mentions(Term::kFuture) ||
           name.Contains({"birth", "dob", "born"}) ||
           (NamesEntry(name) && dates.columns.size() > 2);
  });
  if (end == nullptr || columns.size() > 1) {
    std::erase_if(columns, [](const Column* column) {
      return !ColumnName(column->spec.name).Mentions(Term::kStart);
    });
  }
  const auto median = [](const Column* column) {
    const std::vector<double> sorted = SortedNumbers(*column, AllRows(column->size()));
    return 2 * sorted.size() <= column->size() ? INFINITY : sorted[sorted.size() / 2];
  };
  return columns.empty() ? nullptr : std::ranges::min(columns, {}, median);
}

double MiddleOf(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values.empty() ? NAN : values[values.size() / 2];
}

double DaysBetweenPeriods(const Column& periods) {
  std::vector<double> gaps;
  double before = NAN;
  for (const size_t row : FindDistinct(periods).first_rows) {
    const double start = StartOfPeriod(periods, row).value_or(NAN);
    gaps.push_back((start - std::exchange(before, start)) / kSecondsPerDay);
  }
  return MiddleOf(gaps);
}

// With its evidence, which completes "..., because".
std::pair<TimeUnit, std::string> GuessUnit(const Dataset& dataset, const Column& tenure,
                                           const Column* start) {
  if (const TimeUnit unit = UnitNamedIn(ColumnName(tenure.spec.name)); unit != TimeUnit::kUnknown)
    return {unit, "its name says so"};
  if (start != nullptr && !dataset.as_of.is_panel) {
    LatestDay latest;
    latest.Add(*start);
    const double today = latest.Get().value_or(NAN);
    std::vector<double> days;
    for (size_t row = 0; row < tenure.size(); ++row) {
      if (dataset.outcome.labels[row] == 0)
        days.push_back((today - start->numbers[row]) / kSecondsPerDay / tenure.numbers[row]);
    }
    if (const TimeUnit unit = UnitNear(MiddleOf(days)); unit != TimeUnit::kUnknown)
      return {unit, "that agrees with " + Quote(start->spec.name)};
  }
  const std::vector<double> sorted = SortedNumbers(tenure, AllRows(tenure.size()));
  const double most = sorted.empty() ? 0 : sorted[sorted.size() * 95 / 100];
  if (most > 400) return {TimeUnit::kDay, "it runs too high for months"};
  if (most > 15 && most <= 150)
    return {TimeUnit::kMonth, "it runs high for years, and low for days"};
  return {TimeUnit::kUnknown, ""};
}

void ChooseUnit(const Dataset& dataset, const Column* start, const StayOptions& options,
                Clock& clock, Context& context) {
  clock.unit = ParseUnit(options.unit);
  if (clock.tenure.empty() && !clock.period.empty()) {
    const TimeUnit spacing = UnitNear(DaysBetweenPeriods(dataset.table.Get(clock.period)));
    if (spacing == TimeUnit::kUnknown) clock.start.clear();
    if (spacing != TimeUnit::kUnknown) clock.unit = spacing;
    return;
  }
  if (clock.unit != TimeUnit::kUnknown) return;
  if (clock.tenure.empty()) {
    clock.unit = TimeUnit::kMonth;
    return;
  }
  std::string evidence;
  std::tie(clock.unit, evidence) = GuessUnit(dataset, dataset.table.Get(clock.tenure), start);
  context.Note(evidence.empty()
                   ? Message("Nothing shows the unit of {}, so times are in its own periods. "
                             "[[tenure-unit]] names it.",
                             Quote(clock.tenure))
                   : Message("{} is in {}s, because {}. [[tenure-unit]] overrules this.",
                             Quote(clock.tenure), UnitName(clock.unit), evidence));
}

void ChooseOtherEndings(const Dataset& dataset, const StayOptions& options, Clock& clock,
                        Context& context) {
  const Table& table = dataset.table;
  std::vector<std::string> words = options.other_endings;
  for (const std::string& level : table.Get(dataset.NameOf(dataset.outcome.column)).spec.levels) {
    if (!options.other_endings.empty() || level == dataset.summary.positive ||
        !ColumnName(level).Mentions(Term::kOtherEnding))
      continue;
    words.push_back(level);
    context.Note(
        Message("{} is an ending, and not churn. [[other-ending]] overrules this.", Quote(level)));
  }
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    const bool has_column = equals != std::string::npos && table.Find(word.substr(0, equals));
    const Column& column =
        table.Get(has_column ? word.substr(0, equals) : dataset.NameOf(dataset.outcome.column));
    if (!clock.ending.empty() && clock.ending != column.spec.name)
      Fail("Every [[other-ending]] must be in one column, not in {} and {}.", Quote(clock.ending),
           Quote(column.spec.name));
    clock.ending = column.spec.name;
    const std::string value = has_column ? word.substr(equals + 1) : word;
    const std::vector<std::string> levels = ToCategory(column).spec.levels;
    if (std::ranges::count(levels, LevelKey(value), LevelKey) == 0) {
      Fail("{}, column {}: no row has {}. Pass [[other-ending]] one of {}, or COLUMN=VALUE.",
           table.name, Quote(clock.ending), Quote(value), QuoteList(levels, 12));
    }
    clock.other_endings.push_back(LevelKey(value));
  }
}

}  // namespace

std::string FindTenure(const Table& table, const StayOptions& options, bool plain_only) {
  if (!options.tenure.empty()) {
    const Column& column =
        table.columns[RequireName(ColumnNames(table), options.tenure, table.name, "tenure")];
    if (column.spec.type == ColumnType::kNumber) return column.spec.name;
    Fail("{}, column {}: [[tenure]] needs numbers. For the dates of joining, pass [[start]].",
         table.name, Quote(column.spec.name));
  }
  std::vector<int> ranks;
  for (const Column& column : table.columns) ranks.push_back(TenureRank(column));
  const int best = std::ranges::max(ranks);
  if (best < (plain_only ? 2 : 1)) return "";
  const Column& first = table.columns[std::ranges::find(ranks, best) - ranks.begin()];
  std::vector<std::string> rivals = {first.spec.name};
  for (size_t i = 0; i < ranks.size(); ++i) {
    const Column& other = table.columns[i];
    if (ranks[i] == best && &other != &first && Spearman(first.numbers, other.numbers) < 0.95)
      rivals.push_back(other.spec.name);
  }
  if (rivals.size() == 1) return first.spec.name;
  Fail("In {}, {} could each say how long a customer has stayed. Pass [[tenure]] one of them.",
       table.name, QuoteList(rivals));
}

Clock ChooseClock(const Dataset& dataset, const Table& dates, const std::string& tenure,
                  const StayOptions& options, Context& context) {
  const Table& table = dataset.table;
  Clock clock{.tenure = tenure, .id = dataset.NameOf(dataset.customers.id)};
  if (dataset.customers.key.size() == 1 && dataset.as_of.is_panel)
    clock.id = dataset.customers.key.front();
  if (dataset.as_of.is_panel) clock.period = dataset.NameOf(dataset.as_of.periods);
  if (dataset.as_of.is_panel && clock.id.empty())
    Fail("{} is a panel, and no column names its customers. Pass [[id]].", table.name);
  const Column* end = dataset.as_of.is_panel ? nullptr
                      : options.end.empty()  ? GuessEnd(dataset, dates)
                                             : &RequireDates(dataset, dates, options.end, "end");
  const Column* start = options.start.empty()
                            ? GuessStart(dataset, dates, end)
                            : &RequireDates(dataset, dates, options.start, "start");
  for (const Column* column : {start, end}) {
    if (column == nullptr || !column->spec.date_order_guessed) continue;
    Fail(
        "{}, column {}: nothing shows whether the day or the month comes first. Pass "
        "[[date-order]].",
        table.name, Quote(column->spec.name));
  }
  if (start != nullptr) clock.start = start->spec.name;
  // A column of tenures may go on counting after the exit, so dates come first.
  if (start != nullptr && end != nullptr && options.tenure.empty()) {
    clock.end = end->spec.name;
    clock.tenure.clear();
  }
  if (clock.tenure.empty() && clock.end.empty() && clock.period.empty()) {
    Fail(
        "{} does not say how long its customers stayed{}. Pass [[tenure]] a column of numbers, or "
        "[[start]] and [[end]] columns of dates. It has {}.",
        table.name, start == nullptr ? "" : ": it has the dates of joining, and not of leaving",
        QuoteList(ColumnNames(table), 60));
  }
  if (!clock.end.empty()) {
    context.Note(Message("A stay runs from {} to {}. [[start]] and [[end]] overrule this.",
                         Quote(clock.start), Quote(clock.end)));
  } else if (!clock.tenure.empty() && options.tenure.empty()) {
    context.Note(
        Message("The tenure is {}, because it is named like one. [[tenure]] overrules this.",
                Quote(clock.tenure)));
  }
  ChooseUnit(dataset, start, options, clock, context);
  ChooseOtherEndings(dataset, options, clock, context);
  return clock;
}

const Column* FindEntries(const Dataset& dataset, const Table& dates, const Clock& clock,
                          const StayOptions& options) {
  const Table& table = dataset.table;
  const auto usable = [&](const Column& column) -> const Column* {
    if (column.spec.type == ColumnType::kNumber) return &column;
    return clock.start.empty() || clock.unit == TimeUnit::kUnknown
               ? nullptr
               : FindColumn(dates, column.spec.name);
  };
  if (!options.entry.empty()) {
    const Column* entries =
        usable(table.columns[RequireName(ColumnNames(table), options.entry, table.name, "entry")]);
    if (entries != nullptr) return entries;
    Fail("{}, column {}: [[entry]] needs tenures, or dates and a [[start]].", table.name,
         Quote(options.entry));
  }
  for (const Column& column : table.columns) {
    const ColumnName name(column.spec.name);
    // Not "entry_fee" or "entry_channel".
    const bool is_time = name.Is({"entry", "lateentry", "observedfrom", "seenfrom"}) ||
                         name.Mentions(Term::kDate) || name.Mentions(Term::kTenure) ||
                         UnitNamedIn(name) != TimeUnit::kUnknown ||
                         column.spec.type == ColumnType::kDate;
    if (NamesEntry(name) && is_time && !name.HasWord({"age"}) && column.spec.name != clock.start &&
        column.spec.name != clock.tenure && column.spec.role != Role::kDropped)
      return usable(column);
  }
  return nullptr;
}

}  // namespace churnlab

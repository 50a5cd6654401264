#include "data/events/snapshot_dates.h"

#include <set>

#include "base/parallel.h"
#include "base/remedy.h"
#include "base/text.h"
#include "data/events/bg_nbd.h"
#include "data/events/coverage.h"

namespace churnlab {
namespace {

// Whether the silence from a source's last day until `day` is more than its gaps explain.
bool HasStopped(const Coverage& source, Day day, int least_silence) {
  const int slack = source.periodic ? 0 : source.longest_gap / 2;
  return day - source.last > std::max(least_silence, source.longest_gap + slack);
}

// Exits are too few to show their rate, so only a long silence means that the table is older.
std::optional<Coverage> CoverExits(std::vector<Day> exits, Day first, Day today) {
  constexpr size_t kFewestExits = 30;
  std::erase_if(exits, [&](Day exit) { return exit < first || exit > today; });
  if (exits.size() < kFewestExits) return std::nullopt;
  Coverage coverage = DayCounts(exits).Cover(/*trust_end=*/true);
  coverage.longest_gap *= 2;
  return coverage;
}

}  // namespace

bool GoesByMonth(const History& history) {
  const auto has_exits = [](const Source& source) { return source.layout.DatesExits(); };
  if (std::ranges::none_of(history.sources, has_exits)) {
    return std::ranges::all_of(history.sources, [](const Source& source) {
      return !source.layout.shows_activity ||
             std::ranges::all_of(source.log.days, [](Day day) { return StartsMonth(day + 1); });
    });
  }
  std::set<Day> turns;
  size_t others = 0;
  size_t dated = 0;
  for (const Day day : history.exits) {
    if (day == kNeverDay) continue;
    ++dated;
    if (StartsMonth(day) || StartsMonth(day + 1)) {
      turns.insert(day);
    } else {
      ++others;
    }
  }
  return turns.size() > 2 && 10 * others < dated;
}

Period FindPeriod(const History& history, std::optional<Day> as_of, Context& context) {
  // A weekend with no events does not end a log before the day that the user gave.
  const int least_silence = as_of ? 3 : 1;
  std::vector<std::pair<std::string, Coverage>> logs;
  Period period{kNeverDay, as_of.value_or(kAlways)};
  Day exits_known = kNeverDay;
  const bool by_day = std::ranges::any_of(history.sources, [](const Source& source) {
    return source.layout.shape == SourceLayout::Shape::kLog;
  });
  for (const Source& source : history.sources) {
    if (source.layout.time.empty()) continue;
    const Coverage coverage = DayCounts(source.log.days).Cover(as_of.has_value());
    if (source.layout.shows_activity) period.first = std::min(period.first, coverage.first);
    // A panel's last period may reach past the logs. An older one still serves, unless it has the
    // exits.
    const bool beside = by_day && source.layout.shape == SourceLayout::Shape::kPanel;
    if (!beside || source.layout.DatesExits()) logs.emplace_back(source.log.name, coverage);
    if (source.layout.DatesExits()) exits_known = as_of ? coverage.last : coverage.complete;
    if (!as_of && !beside) period.today = std::max(period.today, coverage.end);
  }
  const Day latest = period.today;
  if (const auto exits = CoverExits(history.exits, period.first, latest);
      exits && exits_known == kNeverDay)
    logs.emplace_back("The column of exit dates", *exits);
  period.complete = std::min(exits_known, as_of ? latest : latest - 1);
  std::string cause;
  for (const auto& [name, log] : logs) {
    const bool thin = log.last < log.end;
    const bool cuts = thin || HasStopped(log, latest, least_silence);
    if (cuts || (!as_of && log.end == latest))
      period.complete = std::min(period.complete, log.complete);
    if (!cuts || log.last >= period.today) continue;
    period.today = log.last;
    cause = thin ? fmt::format(
                       "{} has far fewer events than usual after {}, as an incomplete export does",
                       name, FormatDay(log.last))
                 : fmt::format("{} ends on {}, before {}", name, FormatDay(log.last),
                               FormatDay(latest));
  }
  if (GoesByMonth(history)) {
    while (!StartsMonth(period.complete + 1)) --period.complete;
  }
  if (!cause.empty()) {
    context.Warn(
        fmt::format("{}. So that day is taken as today, and nothing later is used.{}", cause,
                    HasPart(cause, "incomplete") ? Message(" [[as-of]] overrules this.") : ""));
  }
  return period;
}

std::vector<SnapshotDate> PlanDates(const History& history, const LogRecipe& recipe,
                                    const Period& period, size_t most) {
  // A table may keep only those who left lately.
  const Day first_exit = recipe.HasExits() ? std::ranges::min(history.exits) : kAlways;
  std::vector<SnapshotDate> dates = {{period.today}};
  for (int back = 1; dates.size() < most; ++back) {
    const SnapshotDate date{recipe.horizon.Before(period.complete, back),
                            recipe.horizon.Before(period.complete, back - 1)};
    if (date.day < period.first + recipe.horizon.Days() / 2 ||
        (back > 2 && date.horizon_end < first_exit))
      break;
    dates.insert(dates.begin(), date);
  }
  return dates;
}

RowList ShuffledCustomers(const History& history) {
  std::vector<std::pair<size_t, size_t>> hashed;
  for (const std::string& id : history.ids)
    hashed.emplace_back(std::hash<std::string>()(id), hashed.size());
  std::ranges::sort(hashed);
  RowList order;
  for (const auto& [hash, customer] : hashed) order.push_back(customer);
  return order;
}

void FitPurchases(const History& history, std::vector<SnapshotDate>& dates,
                  const Context& context) {
  // Four parameters need no more.
  constexpr size_t kEnoughCustomers = 5000;
  const RowList order = ShuffledCustomers(history);
  ParallelFor(context, dates.size(), [&](size_t i) {
    const Day today = dates[i].day;
    std::vector<BuyingRecord> records;
    std::vector<Day> days;
    for (const size_t customer : order) {
      if (history.first_active[customer] > today) continue;
      history.ActiveDays(customer, days);
      records.push_back(RecordOn(days, today));
      if (records.size() == kEnoughCustomers) break;
    }
    dates[i].purchases = FitBgNbd(records);
  });
}

std::string SuggestHorizon(const History& history, const std::string& noun) {
  constexpr double kEnoughShare = 0.8;
  std::vector<Day> gaps;
  std::vector<Day> days;
  std::pair span(kNeverDay, kAlways);
  for (size_t customer = 0; customer < history.ids.size(); ++customer) {
    history.ActiveDays(customer, days);
    for (size_t i = 1; i < days.size(); ++i) gaps.push_back(days[i] - days[i - 1]);
    if (!days.empty())
      span = {std::min(span.first, days.front()), std::max(span.second, days.back())};
  }
  int horizon = 7;
  const auto share = [&] {
    const auto within = std::ranges::count_if(gaps, [&](Day gap) { return gap <= horizon; });
    return static_cast<double>(within) / static_cast<double>(std::max<size_t>(gaps.size(), 1));
  };
  // Training needs two and a half horizons.
  for (const int longer : {14, 30, 60, 90, 120, 180, 365}) {
    if (share() < kEnoughShare && 3 * longer <= span.second - span.first) horizon = longer;
  }
  return fmt::format(
      "Say how far ahead to predict, such as {}: {:.0f}% of the gaps from one {} to the next are "
      "no longer than that.",
      Spell("horizon", fmt::format("{}d", horizon)), 100 * share(), noun);
}

}  // namespace churnlab

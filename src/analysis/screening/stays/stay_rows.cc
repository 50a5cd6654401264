#include <map>

#include "analysis/screening/stays/steps.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace churnlab {
namespace {

// The clock's columns, with the dates as they were written.
Table ClockColumns(const Dataset& dataset, const Table& dates, const Clock& clock) {
  Table columns;
  for (const std::string& name : {clock.tenure, clock.period, clock.ending}) {
    if (!name.empty()) columns.columns.push_back(dataset.table.Get(name));
  }
  if (!clock.period.empty()) columns.columns.push_back(dataset.table.Get(clock.id));
  for (const std::string& name : {clock.start, clock.end}) {
    if (!name.empty()) columns.columns.push_back(dates.Get(name));
  }
  return columns;
}

Ending EndingAt(const ClockReadings& readings, size_t row) {
  return readings.ended[row] != 1 ? Ending::kNone
         : readings.other[row]    ? Ending::kOther
                                  : Ending::kLeft;
}

void AddStay(const Stay& stay, size_t row, Day start, CustomerStays& found) {
  found.stays.push_back(stay);
  found.rows.push_back(row);
  found.starts.push_back(start);
}

void KeepStays(const RowList& kept, CustomerStays& found) {
  found.stays = Take(found.stays, kept);
  found.rows = Take(found.rows, kept);
  found.starts = Take(found.starts, kept);
}

// Returns how many it left out.
template <typename Test>
size_t LeaveOutStays(CustomerStays& found, const Test& fails) {
  RowList kept = AllRows(found.stays.size());
  const size_t count = std::erase_if(kept, fails);
  KeepStays(kept, found);
  return count;
}

// One customer's rows with the same start are one stay, as it stood at several times.
void ReadTableStays(const Dataset& dataset, const ClockReadings& readings, CustomerStays& found,
                    Context& context) {
  for (const size_t row : LabelledRows(readings.ended)) {
    if (found.clock.end.empty() || readings.starts[row] == kNeverDay ||
        readings.starts[row] <= found.clock.today)
      AddStay({readings.tenures[row], EndingAt(readings, row)}, row, readings.starts[row], found);
  }
  if (dataset.customers.key != std::vector{found.clock.id}) return;
  const DistinctValues ids = FindDistinct(dataset.table.Get(found.clock.id));
  const auto key = [&](size_t i) { return std::pair(ids.codes[found.rows[i]], found.starts[i]); };
  const auto length = [&](size_t i) {
    return std::pair(found.stays[i].time, found.stays[i].ending);
  };
  std::map<std::pair<int32_t, Day>, size_t> longest;
  for (size_t i = 0; i < found.stays.size(); ++i) {
    size_t& best = longest.try_emplace(key(i), i).first->second;
    if (length(i) > length(best) || std::isnan(found.stays[best].time)) best = i;
  }
  const size_t repeats = LeaveOutStays(
      found, [&](size_t i) { return key(i).first != kMissingCode && longest.at(key(i)) != i; });
  if (repeats > 0) {
    context.Warn(fmt::format(
        "A customer counts once, by their longest stay: left out {} whose {} is repeated.",
        Counted(repeats, "row"), Quote(found.clock.id)));
  }
}

double TenureGainedEachPeriod(const ClockReadings& readings,
                              const std::vector<RowList>& histories) {
  std::vector<double> gains;
  for (const RowList& rows : histories) {
    const double gain = (readings.tenures[rows.back()] - readings.tenures[rows.front()]) /
                        static_cast<double>(rows.size() - 1);
    if (gain > 0 && std::isfinite(gain)) gains.push_back(gain);
  }
  std::ranges::sort(gains);
  return gains.empty() ? 0 : gains[gains.size() / 2];
}

// Those in the first period may have joined at any time before it, unless they are no more than
// join in any other.
void LeaveOutUndated(const ClockReadings& readings, CustomerStays& found, Context& context) {
  std::map<double, size_t> joined;
  for (const size_t row : found.rows) ++joined[readings.periods[row]];
  if (joined.empty()) return;
  const auto [first_period, founders] = *joined.begin();
  if (founders * (joined.size() - 1) <= 2 * (found.rows.size() - founders) && joined.size() > 1)
    return;
  const auto is_founder = [&, first = first_period](size_t i) {
    return readings.periods[found.rows[i]] == first;
  };
  size_t later_leavers = 0;
  for (size_t i = 0; i < found.stays.size(); ++i)
    later_leavers += found.stays[i].left() && !is_founder(i) ? 1 : 0;
  const bool others_serve = later_leavers >= 3 * kMinChurners;
  if (others_serve) LeaveOutStays(found, is_founder);
  context.Warn(
      Message("Nothing says when the {} of the first period joined, so {}. [[tenure]] or [[start]] "
              "would tell.",
              Counted(founders, "customer"),
              others_serve ? "the curves are of those who joined later"
                           : "their tenure counts from that period"));
}

// A stay is described by its first row, which was known before it ended.
void ReadPanelStays(const Dataset& dataset, const ClockReadings& readings, CustomerStays& found,
                    Context& context) {
  const std::vector<RowList> histories = readings.Histories();
  const double period = TenureGainedEachPeriod(readings, histories);
  if (period == 0) {
    Fail("{} is a panel, and {} does not grow from period to period. Pass [[drop]] that column.",
         dataset.table.name, Quote(found.clock.tenure + found.clock.start));
  }
  found.tenure_per_row = period;
  const bool counted = found.clock.tenure.empty() && found.clock.start.empty();
  for (RowList rows : histories) {
    std::erase_if(rows, [&](size_t row) { return readings.ended[row] == kUnknownLabel; });
    if (rows.empty()) continue;
    const size_t first = rows.front();
    const size_t last = *std::find_if(rows.begin(), rows.end() - 1,
                                      [&](size_t row) { return readings.ended[row] == 1; });
    const double entry = readings.tenures[first] - period;
    AddStay(
        {readings.tenures[last], EndingAt(readings, last), entry > 0 ? entry : Stay::kFromStart},
        first,
        readings.starts[first] != kNeverDay || entry > 0 ? readings.starts[first]
                                                         : readings.period_starts[first],
        found);
  }
  if (counted) LeaveOutUndated(readings, found, context);
}

// Leaving out many of those who left, or of those who stayed, would bend the curves.
void LeaveOutSenseless(const std::string& table, CustomerStays& found, Context& context) {
  constexpr double kLongestYears = 120;
  constexpr double kLongestTenure = 1e9;
  const Clock& clock = found.clock;
  const bool by_dates = !clock.end.empty();
  const double longest = clock.unit == TimeUnit::kUnknown
                             ? kLongestTenure
                             : kLongestYears * DaysIn(TimeUnit::kYear) / DaysIn(clock.unit);
  const auto leave_out = [&](const std::string& fault, const auto& has_it) {
    const std::vector<Stay>& stays = found.stays;
    const size_t all = stays.size();
    const size_t leavers = std::ranges::count_if(stays, &Stay::left);
    const size_t count = LeaveOutStays(found, [&](size_t i) { return has_it(stays[i].time); });
    const size_t lost = leavers - std::ranges::count_if(stays, &Stay::left);
    if (count == 0) return;
    if (4 * count > all || 4 * lost > leavers) {
      Fail("{} has {} with {}, of whom {} left. That is too many to leave out: correct them.",
           table, Counted(count, "customer"), fault, Grouped(lost));
    }
    context.Warn(fmt::format("Left out {} with {}.", Counted(count, "customer"), fault));
  };
  const std::string column = Quote(clock.tenure.empty() ? clock.start : clock.tenure);
  leave_out(by_dates ? fmt::format("no date in {} or, having left, in {}", column, Quote(clock.end))
                     : "a blank " + column,
            [](double time) { return std::isnan(time); });
  leave_out(clock.tenure.empty() ? "an exit before the start" : "a negative " + column,
            [](double time) { return time < 0; });
  leave_out("an impossibly long stay", [&](double time) { return time > longest; });
  std::array<double, 2> highest{};
  for (const Stay& stay : found.stays) {
    if (stay.time != highest[0])
      highest = {std::max(highest[0], stay.time),
                 std::max(highest[1], std::min(highest[0], stay.time))};
  }
  if (highest[0] > 3 * highest[1] &&
      FormatNumber(highest[0]).find_first_not_of('9') == std::string::npos && highest[0] > 9)
    leave_out("the placeholder " + FormatNumber(highest[0]) + " in " + column,
              [&](double time) { return time == highest[0]; });
}

// One exit among the first few at risk would pull the whole curve down.
void StartWhereEnoughAreSeen(CustomerStays& found) {
  constexpr size_t kEnough = 20;
  std::vector<double> entries;
  for (const Stay& stay : found.stays) entries.push_back(stay.entry);
  std::ranges::sort(entries);
  if (entries.empty()) return;
  found.from = std::max(entries[std::min(kEnough, entries.size() / 4)], 0.0);
  if (found.from == 0) return;
  for (Stay& stay : found.stays) stay.entry = std::max(stay.entry, found.from);
  LeaveOutStays(found, [&](size_t i) { return found.stays[i].time <= found.from; });
}

void SayWhenTodayIs(const ClockReadings& readings, Day today, Context& context) {
  constexpr int kLongSilence = 60;
  constexpr ptrdiff_t kManyStarts = 30;
  Day last_start = kAlways;
  for (const Day start : readings.starts)
    last_start = std::max(last_start, start > today ? kAlways : start);
  const Day silence = today - last_start;
  if (last_start == kAlways || silence < kLongSilence ||
      std::ranges::min(readings.starts) > last_start - silence ||
      std::ranges::count_if(readings.starts, [&](Day start) {
        return start > last_start - silence && start <= today;
      }) < kManyStarts)
    return context.Note(Message("Stays that go on are counted up to {}. [[as-of]] overrules this.",
                                FormatDay(today)));
  context.Warn(
      Message("Nobody joined after {}, yet exits run to {}, which is taken as today. If the later "
              "exits are only "
              "planned, pass [[as-of]] the date of the export.",
              FormatDay(last_start), FormatDay(today)));
}

// Nobody leaves in no time, so many leavers at 0 show that the tenure counts completed periods.
bool IsRoundedDown(const CustomerStays& found) {
  std::array<size_t, 2> leavers{};
  for (const Stay& stay : found.stays) {
    if (stay.time != std::floor(stay.time)) return false;
    if (stay.left() && stay.time < 2) ++leavers.at(static_cast<size_t>(stay.time));
  }
  return !found.clock.tenure.empty() && leavers[0] >= kFewestCustomers &&
         3 * leavers[0] >= leavers[1];
}

void RequireCurves(const std::string& table, const CustomerStays& found) {
  const size_t leavers = std::ranges::count_if(found.stays, &Stay::left);
  if (leavers < kMinChurners) {
    Fail("{} has {} who left after a known stay. At least {} are needed; add more history.", table,
         Counted(leavers, "customer"), kMinChurners);
  }
  const double shortest = std::ranges::min(found.stays, {}, &Stay::time).time;
  if (std::ranges::count_if(found.stays, [&](const Stay& stay) { return stay.time > shortest; }) <
      int{kFewestCustomers})
    Fail("Nearly every stay in {} is equally long, so there is no curve. Check [[tenure]].", table);
}

}  // namespace

CustomerStays ReadStays(const Dataset& dataset, const Table& dates, const Clock& clock,
                        const StayOptions& options, std::optional<Day> as_of, Context& context) {
  const std::string& table = dataset.table.name;
  CustomerStays found{clock};
  ClockReadings readings(clock);
  readings.Add(ClockColumns(dataset, dates, clock), dataset.outcome.labels);
  found.clock.today = as_of.value_or(readings.Today());
  readings.Settle(found.clock.today);
  if (!clock.end.empty() && !as_of) SayWhenTodayIs(readings, found.clock.today, context);
  if (clock.period.empty()) {
    ReadTableStays(dataset, readings, found, context);
  } else {
    ReadPanelStays(dataset, readings, found, context);
  }
  LeaveOutSenseless(table, found, context);

  const std::optional<double> date = ParseValue(options.entry, /*date=*/true);
  if (date && (clock.start.empty() || clock.unit == TimeUnit::kUnknown))
    Fail("A date for [[entry]] needs the dates of joining. Pass [[start]].");
  const Column* entries = date ? nullptr : FindEntries(dataset, dates, clock, options);
  if (entries != nullptr)
    found.telling.emplace_back(dataset.table.Find(entries->spec.name).value_or(0),
                               "it says from when each customer was seen");
  EnterLate(entries, date ? std::optional(DayAt(*date)) : std::nullopt, readings.ends, found,
            context);
  const size_t unseen =
      LeaveOutStays(found, [&](size_t i) { return found.stays[i].time <= found.stays[i].entry; });
  if (unseen > 0) {
    context.Warn(fmt::format("Left out {} whose stay was no longer than when they were first seen.",
                             Counted(unseen, "customer")));
  }
  StartWhereEnoughAreSeen(found);
  RequireCurves(table, found);
  KeepStays(Repeat(AllRows(found.rows.size()), Take(dataset.weights.repeats, found.rows)), found);
  RequireCurves(table, found);
  found.rounded_down = IsRoundedDown(found);

  found.current = readings.TakeCurrentRows(context);
  found.tenures = std::move(readings.tenures);
  found.ended = std::move(readings.ended);
  return found;
}

}  // namespace churnlab

#include "data/dataset/clock.h"

#include <set>

#include "base/remedy.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

const std::initializer_list<std::pair<const char*, std::string Clock::*>> kClockColumns = {
    {"tenure", &Clock::tenure}, {"start", &Clock::start},   {"end", &Clock::end},
    {"id", &Clock::id},         {"period", &Clock::period}, {"ending", &Clock::ending}};

Day DayOrNever(const Column* dates, size_t row) {
  return dates == nullptr || IsNever(dates->numbers[row]) ? kNeverDay : DayAt(dates->numbers[row]);
}

// What is dated after the real today is yet to come, whatever else the table shows.
std::vector<Day> PassedInOrder(std::vector<Day> days) {
  const auto now = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const auto is_ahead = [&](Day day) { return day > now.time_since_epoch().count() + 1; };
  std::erase(days, kNeverDay);
  // Unless the table is plainly set in the future.
  if (4 * std::ranges::count_if(days, is_ahead) < 3 * std::ssize(days))
    std::erase_if(days, is_ahead);
  std::ranges::sort(days);
  return days;
}

double CountAfter(const std::vector<Day>& sorted, Day day, Day length) {
  return static_cast<double>(std::ranges::upper_bound(sorted, day + length) -
                             std::ranges::upper_bound(sorted, day));
}

// The last day before a tail that is far sparser than the days before it, as slips and bookings
// are.
Day LastUsualDay(const std::vector<Day>& sorted) {
  constexpr double kSparser = 4;
  if (sorted.empty()) return kAlways;
  const auto after = [&](Day day) { return CountAfter(sorted, day, sorted.back() - day); };
  Day last = sorted.back();
  for (size_t later = 1; later <= sorted.size() / 10; ++later) {
    const Day day = sorted[sorted.size() - 1 - later];
    // Only a stretch that is itself too sparse moves the end further back.
    const double expected = CountAfter(sorted, day - (last - day), last - day);
    if (expected > kSparser * (after(day) - after(last) + 2)) last = day;
  }
  return last;
}

// The period that a customer joins in is their first.
double PeriodsSince(Day start, Day period_start, TimeUnit unit) {
  if (unit < TimeUnit::kMonth) return std::ceil((period_start - start) / DaysIn(unit)) + 1;
  const double months = std::round(DaysIn(unit) / DaysIn(TimeUnit::kMonth));
  return std::ceil((MonthOf(period_start) - MonthOf(start)) / months) + 1;
}

}  // namespace

Clock Clock::Load(const ModelReader& in) {
  Clock clock{static_cast<TimeUnit>(in.GetIndex("unit", static_cast<size_t>(TimeUnit::kYear) + 1))};
  for (const auto& [key, field] : kClockColumns) clock.*field = in.Get<std::string>(key);
  clock.other_endings = in.Get<std::vector<std::string>>("other_endings");
  clock.today = in.Get<int>("today");
  in.Require(clock.today == kAlways || !IsNever(clock.today * kSecondsPerDay), "today");
  in.Require(!clock.tenure.empty() || clock.start.empty() || clock.unit != TimeUnit::kUnknown,
             "unit");
  return clock;
}

void Clock::Save(ModelWriter out) const {
  out.Put("unit", static_cast<int>(unit));
  for (const auto& [key, field] : kClockColumns) out.Put(key, this->*field);
  out.Put("other_endings", other_endings);
  out.Put("today", today);
}

void ClockReadings::Add(const Table& batch, const Labels& labels) {
  const auto find = [&](const std::string& name, std::optional<ColumnType> type = std::nullopt) {
    return name.empty() ? nullptr : FindColumn(batch, name, type);
  };
  const Column* tenure = find(clock_.tenure, ColumnType::kNumber);
  const Column* start = find(clock_.start, ColumnType::kDate);
  const Column* end = find(clock_.end, ColumnType::kDate);
  const Column* ending = find(clock_.ending);
  const Column* id = find(clock_.id);
  const Column* period = find(clock_.period);
  for (size_t row = 0; row < labels.size(); ++row) {
    other.push_back(ending != nullptr &&
                    std::ranges::count(clock_.other_endings, LevelKey(ending->Text(row))) > 0);
    ended.push_back(other.back() ? int8_t{1} : labels[row]);
    tenures.push_back(tenure == nullptr ? NAN : tenure->numbers[row]);
    starts.push_back(DayOrNever(start, row));
    ends.push_back(DayOrNever(end, row));
    if (clock_.period.empty()) continue;
    const bool counts =
        id != nullptr && period != nullptr && !id->IsMissing(row) && !period->IsMissing(row);
    customers_.push_back(counts ? std::hash<std::string>()(id->Text(row)) : 0);
    periods.push_back(counts ? PeriodAt(*period, row) : NAN);
    period_starts.push_back(DayAt(counts ? StartOfPeriod(*period, row).value_or(NAN) : NAN));
  }
}

// Notices of leaving are dated ahead, and are far sparser than the exits that have happened.
Day ClockReadings::Today() const {
  std::vector<Day> exits = clock_.period.empty() ? ends : period_starts;
  for (size_t row = 0; row < exits.size() && clock_.period.empty(); ++row) {
    if (ended[row] != 1) exits[row] = kNeverDay;
  }
  exits = PassedInOrder(std::move(exits));
  const Day last_start = clock_.period.empty() ? LastUsualDay(PassedInOrder(starts)) : kAlways;
  if (exits.empty() || exits.back() <= last_start) return last_start;
  if (last_start == kAlways) return exits.back();
  const Day gap = exits.back() - last_start;
  return 3 * CountAfter(exits, last_start, gap) < CountAfter(exits, last_start - gap, gap)
             ? last_start
             : exits.back();
}

void ClockReadings::Settle(Day today) {
  for (size_t row = 0; row < tenures.size(); ++row) {
    if (!periods.empty()) {
      const bool dated = period_starts[row] != kNeverDay;
      if (dated && period_starts[row] > today) periods[row] = NAN;
      if (clock_.tenure.empty() && dated && starts[row] != kNeverDay)
        tenures[row] = PeriodsSince(starts[row], period_starts[row], clock_.unit);
    } else if (clock_.tenure.empty()) {
      const bool dated = ends[row] != kNeverDay;
      if (dated && ends[row] > today) std::tie(ended[row], ends[row]) = std::pair(0, today);
      other[row] = other[row] && ended[row] == 1;
      if (starts[row] <= today && (dated || ended[row] != 1))
        tenures[row] = UnitsBetween(starts[row], std::min(ends[row], today), clock_.unit);
    }
  }
  if (clock_.tenure.empty() && clock_.start.empty()) CountPeriods();
}

void ClockReadings::CountPeriods() {
  std::set<double> distinct;
  for (const double period : periods) {
    if (!std::isnan(period)) distinct.insert(period);
  }
  const std::vector<double> all(distinct.begin(), distinct.end());
  const auto place = [&](size_t row) { return std::ranges::lower_bound(all, periods[row]); };
  for (const RowList& history : Histories()) {
    for (const size_t row : history)
      tenures[row] = static_cast<double>(place(row) - place(history.front()) + 1);
  }
}

std::vector<RowList> ClockReadings::Histories() const {
  RowList rows = AllRows(periods.size());
  std::erase_if(rows, [&](size_t row) { return std::isnan(periods[row]); });
  std::ranges::stable_sort(rows, {},
                           [&](size_t row) { return std::pair(customers_[row], periods[row]); });
  std::vector<RowList> histories;
  for (const size_t row : rows) {
    if (histories.empty() || customers_[histories.back().front()] != customers_[row])
      histories.emplace_back();
    histories.back().push_back(row);
  }
  std::ranges::sort(histories);
  return histories;
}

RowList ClockReadings::TakeCurrentRows(Context& context) {
  if (clock_.period.empty()) return AllRows(tenures.size());
  RowList rows;
  double last_period = std::numeric_limits<double>::lowest();
  for (const RowList& history : Histories()) {
    rows.push_back(history.back());
    last_period = std::max(last_period, periods[history.back()]);
  }
  size_t vanished = 0;
  for (const size_t row : rows) {
    if (periods[row] < last_period) vanished += std::exchange(ended[row], 1) != 1 ? 1 : 0;
  }
  if (20 * vanished > rows.size()) {
    context.Warn(Message(
        "The rows of {} stop before the last period, with no mark of leaving. They get no value, "
        "and the "
        "curves do not count them as leavers. If the last period is incomplete, pass [[as-of]].",
        Counted(vanished, "customer")));
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace churnlab

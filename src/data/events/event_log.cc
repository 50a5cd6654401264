#include "data/events/event_log.h"

#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "data/events/coverage.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

// Such as 0, -1, 99999 and GUEST-01.
bool MayStandForNobody(std::string_view id) {
  return id.starts_with('-') || id.find_first_not_of('0') == std::string_view::npos ||
         (id.size() > 2 && id.find_first_not_of('9') == std::string_view::npos) ||
         ColumnName(id).Mentions(Term::kGuest);
}

// By place in `ids`. One that may be a real customer's must also be by far the busiest.
std::vector<bool> FindGuests(const UnsortedLog& events) {
  constexpr uint32_t kFewestEvents = 10;
  const std::vector<std::string>& ids = events.log.ids;
  std::vector<uint32_t> counts(ids.size());
  for (const uint32_t customer : events.customers) ++counts[customer];
  std::vector<bool> guests(ids.size());
  uint32_t busiest = 0;
  for (size_t c = 0; c < ids.size(); ++c) {
    guests[c] = !HasDigit(ids[c]) &&
                (ids[c].empty() || IsPlaceholder(ids[c]) || ColumnName(ids[c]).Is(Term::kGuest));
    if (!guests[c] && counts[c] > busiest && !MayStandForNobody(ids[c])) busiest = counts[c];
  }
  for (size_t c = 0; c < ids.size(); ++c) {
    if (counts[c] >= std::max(kFewestEvents, 2 * busiest) && MayStandForNobody(ids[c]))
      guests[c] = true;
  }
  return guests;
}

// Marks what is not to be used with kNeverDay.
void CleanDays(EventLog& log, std::optional<Day> as_of, Context& context) {
  if (log.days.empty() || log.days.front() == kAlways) return;
  // Systems write 0 for a time that they lack.
  const Day least = DayAt(SecondsAt(std::chrono::year(1901) / 1 / 1));
  const Day most = DayAt(SecondsAt(std::chrono::year(2099) / 1 / 1));
  for (Day& day : log.days) day = day < least || day >= most || day == 0 ? kNeverDay : day;
  const auto [first, last] = DayCounts(log.days).WithoutStrays();
  size_t lost = 0;
  for (Day& day : log.days) {
    if (day >= first && day <= last) continue;
    day = kNeverDay;
    ++lost;
  }
  if (lost == log.days.size()) Fail("{} has no row with a usable time. Check [[time]].", log.name);
  if (lost > 0) {
    context.Warn(fmt::format(
        "{}: left out {} whose time is blank, unreadable or far from the rest, which run from {} "
        "to {}.",
        log.name, Counted(lost, "row"), FormatDay(first), FormatDay(last)));
  }
  const bool monthly = first < last && std::ranges::all_of(log.days, [](Day day) {
                         return day == kNeverDay || StartsMonth(day);
                       });
  if (monthly)
    context.Note(fmt::format("{} is by month, so a row counts from its month's end.", log.name));
  for (Day& day : log.days) {
    if (monthly && day != kNeverDay) day = EndOfMonth(day);
    if (as_of && day > *as_of) day = kNeverDay;
  }
}

// The usable events, customer by customer. Sets `starts`.
std::vector<uint32_t> GroupByCustomer(UnsortedLog& events, Context& context) {
  EventLog& log = events.log;
  const std::vector<bool> guests = FindGuests(events);
  size_t of_guests = 0;
  log.starts.assign(log.ids.size() + 1, 0);
  for (size_t i = 0; i < log.days.size(); ++i) {
    if (log.days[i] == kNeverDay) continue;
    if (guests[events.customers[i]]) {
      log.days[i] = kNeverDay;
      ++of_guests;
    } else {
      ++log.starts[events.customers[i] + 1];
    }
  }
  if (of_guests > 0) {
    context.Warn(fmt::format("{}: left out {} with no customer, as a guest's order has.", log.name,
                             Counted(of_guests, "row")));
  }
  std::partial_sum(log.starts.begin(), log.starts.end(), log.starts.begin());
  std::vector<uint32_t> order(log.starts.back());
  std::vector<uint32_t> next = log.starts;
  for (size_t i = 0; i < log.days.size(); ++i) {
    if (log.days[i] != kNeverDay) order[next[events.customers[i]]++] = i;
  }
  events.customers = std::vector<uint32_t>();
  return order;
}

struct SortKey {
  Day day;
  uint32_t event;
  uint64_t hash;
};

// Sorts each customer's part of `order`, and takes out the repeats. Sorting by hash within a day
// makes sums the same whatever the file's order.
void SortEachCustomer(UnsortedLog& events, std::vector<uint32_t>& order, const Context& context) {
  EventLog& log = events.log;
  std::vector<SortKey> keys;
  size_t kept = 0;
  for (size_t c = 0; c < log.ids.size(); ++c) {
    if (c % 4096 == 0) context.ThrowIfCancelled();
    keys.clear();
    for (size_t i = log.starts[c]; i < log.starts[c + 1]; ++i)
      keys.push_back({log.days[order[i]], order[i], events.hashes[order[i]]});
    const auto content = [](const SortKey& key) { return std::pair(key.day, key.hash); };
    std::ranges::sort(keys, {}, content);
    const auto same = [&](const SortKey& a, const SortKey& b) { return content(a) == content(b); };
    keys.erase(std::unique(keys.begin(), keys.end(), same), keys.end());
    if (events.keeps_rows)
      std::ranges::sort(keys, {}, [](const SortKey& key) { return std::pair(key.day, key.event); });
    log.starts[c] = kept;
    for (size_t i = 0; i < keys.size(); ++i) {
      order[kept++] = keys[i].event;
      if (!events.has_orders) continue;
      log.continues.push_back(i > 0 && keys[i].day == keys[i - 1].day &&
                              keys[i].hash >> 32 == keys[i - 1].hash >> 32);
    }
  }
  log.starts.back() = kept;
  order.resize(kept);
  events.hashes = std::vector<uint64_t>();
}

template <typename T>
void Reorder(const std::vector<uint32_t>& order, std::vector<T>& values) {
  std::vector<T> sorted(values.empty() ? 0 : order.size());
  for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = values[order[i]];
  values = std::move(sorted);
}

}  // namespace

EventLog SortLog(UnsortedLog events, std::optional<Day> as_of, Context& context) {
  EventLog& log = events.log;
  CleanDays(log, as_of, context);
  std::vector<uint32_t> order = GroupByCustomer(events, context);
  const size_t usable = order.size();
  if (usable == 0) {
    Fail("{} has no row with a customer{}.", log.name,
         as_of ? Message(" on or before [[as-of]]") : Message(". Check [[id]]"));
  }
  SortEachCustomer(events, order, context);
  if (order.size() < usable) {
    context.Warn(fmt::format("{}: left out {} that {} another in every column.", log.name,
                             Counted(usable - order.size(), "row"),
                             usable - order.size() == 1 ? "repeats" : "repeat"));
  }
  Reorder(order, log.days);
  for (std::vector<double>& values : log.values) Reorder(order, values);
  Reorder(order, log.kinds);
  if (events.keeps_rows) log.rows = std::move(order);
  return std::move(log);
}

}  // namespace churnlab

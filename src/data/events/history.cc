#include "data/events/history.h"

#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/events/text_index.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

using Shape = SourceLayout::Shape;

bool HasEvents(const EventLog& log, size_t place) {
  return log.starts[place + 1] > log.starts[place];
}

std::vector<int32_t> MatchCustomers(const History& history, const TextIndex& known,
                                    const EventLog& log, const std::string& roster,
                                    Context& context) {
  std::vector<int32_t> places(history.ids.size(), -1);
  RowList unmatched;
  size_t present = 0;
  for (size_t place = 0; place < log.ids.size(); ++place) {
    if (!HasEvents(log, place)) continue;
    ++present;
    const int64_t customer = known.Find(log.ids[place]);
    if (customer < 0) unmatched.push_back(place);
    if (customer >= 0) places[customer] = static_cast<int32_t>(place);
  }
  std::unordered_map<std::string, size_t> loosely;
  for (size_t c = 0; c < places.size() && !unmatched.empty(); ++c) {
    if (places[c] < 0) loosely.emplace(LooseId(history.ids[c]), c);
  }
  std::erase_if(unmatched, [&](size_t place) {
    const auto match = loosely.extract(LooseId(log.ids[place]));
    if (match) places[match.mapped()] = static_cast<int32_t>(place);
    return !match.empty();
  });
  if (unmatched.empty()) return places;
  if (20 * (present - unmatched.size()) < std::min(present, places.size())) {
    Fail("{} and {} have almost no customer in common: they have {} and {}. Check [[id]].",
         log.name, roster, Quote(log.ids[unmatched.front()]), Quote(history.ids.front()));
  }
  context.Warn(fmt::format(
      "{}: left out {} whom {} lacks.{}", log.name, Counted(unmatched.size(), "customer"), roster,
      log.rows.empty() && 5 * unmatched.size() > present
          ? " If those are the ones who left, the model cannot learn from them: export them too."
          : ""));
  return places;
}

Day DayIn(const Column* dates, size_t row) {
  return dates == nullptr || IsNever(dates->numbers[row]) || dates->numbers[row] == 0
             ? kNeverDay
             : DayAt(dates->numbers[row]);
}

// By row, whether the status says that the customer has left.
std::vector<bool> MarkedAsLeft(const Source& source) {
  std::vector<bool> marked(source.table.rows());
  const Column* status =
      source.layout.status.empty() ? nullptr : FindColumn(source.table, source.layout.status);
  if (status == nullptr) return marked;
  const auto key = [](const std::string& text) {
    const std::optional<bool> truth = TruthValue(text);
    return truth ? std::string(*truth ? "1" : "0") : LevelKey(text);
  };
  const Column levels = ToCategory(*status);
  std::vector<bool> by_level;
  for (const std::string& level : levels.spec.levels)
    by_level.push_back(std::ranges::count(source.layout.left_levels, key(level), key) > 0);
  for (size_t row = 0; row < marked.size(); ++row)
    marked[row] = !levels.IsMissing(row) && by_level[levels.codes[row]];
  return marked;
}

// The first of the marked periods that end a customer's rows; or the last, if all are marked, as
// "ever left" does. A customer whose rows just stop has left too.
Day ExitFromPanel(const EventLog& log, const std::vector<bool>& marked, size_t first, size_t end,
                  Day last_period) {
  size_t left = end;
  while (left > first && marked[log.rows[left - 1]]) --left;
  if (left < end) return log.days[left == first ? end - 1 : left];
  return log.days[end - 1] < last_period ? log.days[end - 1] + 1 : kNeverDay;
}

// Several rows of a table are a customer's spells, and each holds from its start. A spell that
// starts as another ends is a renewal.
void DateSpells(size_t customer, const Column& starts, const Column* exits, size_t first,
                size_t end, EventLog& log, History& history) {
  std::stable_sort(&log.rows[first], log.rows.data() + end,
                   [&](size_t a, size_t b) { return DayIn(&starts, a) < DayIn(&starts, b); });
  std::vector<std::pair<Day, Day>> spells;
  for (size_t i = first; i < end; ++i) {
    const Day start = DayIn(&starts, log.rows[i]);
    const Day exit = DayIn(exits, log.rows[i]);
    if (i > first) log.days[i] = start;
    if (spells.empty() || (start != kNeverDay && start > spells.back().second + 1))
      spells.emplace_back(start, exit);
    spells.back().second = std::max(spells.back().second, exit);
  }
  if (exits == nullptr) return;
  history.exits[customer] = spells.front().second;
  if (spells.size() > 1) history.later_spells[customer].assign(spells.begin() + 1, spells.end());
}

void DateFromTable(size_t index, History& history) {
  auto& [layout, log, table] = history.sources[index];
  const Column* starts = FindDates(table, layout.start);
  const Column* exits = FindDates(table, layout.exit);
  const std::vector<bool> marked = MarkedAsLeft(history.sources[index]);
  const Day last_period = std::ranges::max(log.days);
  for (size_t c = 0; c < history.ids.size(); ++c) {
    const auto [first, end] = history.Events(index, c);
    if (first == end) continue;
    Day start = kNeverDay;
    Day exit = kAlways;
    for (size_t i = first; i < end; ++i) {
      start = std::min(start, DayIn(starts, log.rows[i]));
      exit = std::max(layout.shape == Shape::kPanel ? kAlways : exit, DayIn(exits, log.rows[i]));
    }
    if (layout.shape == Shape::kPanel && start == kNeverDay)
      start = std::min(log.days[first], history.joined[c]);
    if (layout.shape == Shape::kPanel && layout.DatesExits() && exit == kNeverDay)
      exit = ExitFromPanel(log, marked, first, end, last_period);
    if (start != kNeverDay) history.joined[c] = start;
    history.exits[c] = std::min(history.exits[c], exit);
    if (layout.shape == Shape::kTable && starts != nullptr && end - first > 1)
      DateSpells(c, *starts, exits, first, end, log, history);
    if (marked[log.rows[end - 1]]) history.gone[c] = true;
  }
}

}  // namespace

const Column* FindDates(const Table& table, const std::string& name) {
  const Column* column = name.empty() ? nullptr : FindColumn(table, name);
  if (column == nullptr) return nullptr;
  if (column->spec.date_order_guessed) {
    Fail(
        "{}, column {}: nothing shows whether the day or the month comes first. Pass "
        "[[date-order]].",
        table.name, Quote(name));
  }
  if (column->spec.type == ColumnType::kDate) return column;
  for (const size_t row : FindDistinct(*column).first_rows) {
    if (IsPlaceholder(column->Text(row))) continue;
    Fail("{}, column {}: expected dates, found {}. {} reads the rest as blank.", table.name,
         Quote(name), Quote(column->Text(row)), Spell("type", name + "=date"));
  }
  return nullptr;
}

std::optional<Day> History::ExitAfter(size_t customer, Day day) const {
  if (day < exits[customer])
    return joined[customer] <= day ? std::optional(exits[customer]) : std::nullopt;
  const auto later = later_spells.find(customer);
  if (later == later_spells.end()) return std::nullopt;
  for (const auto& [start, exit] : later->second) {
    if (start <= day && day < exit) return exit;
  }
  return std::nullopt;
}

void History::ActiveDays(size_t customer, std::vector<Day>& days) const {
  days.clear();
  for (size_t source = 0; source < sources.size(); ++source) {
    if (!sources[source].layout.shows_activity) continue;
    const EventLog& log = sources[source].log;
    const auto earlier = std::ssize(days);
    for (auto [i, end] = Events(source, customer); i < end; ++i) {
      if (!log.IsRefund(i)) days.push_back(log.days[i]);
    }
    if (earlier > 0) std::inplace_merge(days.begin(), days.begin() + earlier, days.end());
  }
  days.erase(std::unique(days.begin(), days.end()), days.end());
}

History JoinSources(std::vector<Source> sources, size_t roster, Context& context) {
  History history{std::move(sources)};
  EventLog& listed = history.sources[roster].log;
  std::vector<int32_t> order;
  for (size_t place = 0; place < listed.ids.size(); ++place) {
    if (HasEvents(listed, place)) order.push_back(static_cast<int32_t>(place));
  }
  // By length first, so that 9 comes before 10.
  std::ranges::sort(order, {}, [&](int32_t place) {
    return std::pair(listed.ids[place].size(), std::string_view(listed.ids[place]));
  });
  for (const int32_t place : order) history.ids.push_back(std::move(listed.ids[place]));
  TextIndex known;
  for (size_t c = 0; c < history.ids.size() && history.sources.size() > 1; ++c)
    known.Add(history.ids[c]);
  for (Source& source : history.sources) {
    history.places.push_back(
        &source.log == &listed ? order
                               : MatchCustomers(history, known, source.log, listed.name, context));
    source.log.ids = std::vector<std::string>();
  }
  std::vector<Day> days;
  for (size_t c = 0; c < history.ids.size(); ++c) {
    history.ActiveDays(c, days);
    history.first_active.push_back(days.empty() ? kNeverDay : days.front());
    history.last_active.push_back(days.empty() ? kNeverDay : days.back());
  }
  return history;
}

void DateCustomers(History& history) {
  const size_t customers = history.ids.size();
  history.joined = history.first_active;
  history.exits.assign(customers, kNeverDay);
  history.gone.assign(customers, false);
  for (size_t index = history.sources.size(); index-- > 0;) {
    if (history.sources[index].layout.shape != Shape::kLog) DateFromTable(index, history);
  }
  for (size_t c = 0; c < customers; ++c)
    history.gone[c] = history.gone[c] && history.exits[c] == kNeverDay;
}

}  // namespace churnlab

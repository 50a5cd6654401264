#pragma once

#include <map>

#include "data/events/source_reader.h"

namespace churnlab {

// All that the sources say of each customer. Customers are numbered in the order of `ids`.
struct History {
  // The first of the customer's events in that source, and the one after the last.
  [[nodiscard]] std::pair<size_t, size_t> Events(size_t source, size_t customer) const {
    const int64_t place = places[source][customer];
    if (place < 0) return {0, 0};
    return {sources[source].log.starts[place], sources[source].log.starts[place + 1]};
  }
  // The days on which they were active, each once and in order.
  void ActiveDays(size_t customer, std::vector<Day>& days) const;

  // The day of leaving, or kNeverDay, for the spell that `day` is in. Nothing if they were no
  // customer then.
  [[nodiscard]] std::optional<Day> ExitAfter(size_t customer, Day day) const;

  std::vector<Source> sources;
  std::vector<std::string> ids{};
  // By source and customer: the place in the log's `ids`, or -1.
  std::vector<std::vector<int32_t>> places{};
  // By customer, or kNeverDay: the first and last active days; the day of joining, which is the
  // first unless a table says otherwise; and the day of leaving.
  std::vector<Day> first_active{}, last_active{}, joined{}, exits{};
  // By customer, the days of joining again and of leaving again.
  std::map<size_t, std::vector<std::pair<Day, Day>>> later_spells{};
  // By customer: whether a table says that they have left, though not when.
  std::vector<bool> gone{};
};

// The customers are those of source `roster`. Identifiers match as written or else, between
// sources, in any letter case and without leading zeros. Warns of customers whom the roster lacks.
History JoinSources(std::vector<Source> sources, size_t roster, Context& context);

// Fills in `joined`, `exits`, `later_spells` and `gone`, as the layouts say.
void DateCustomers(History& history);

// The table's column of dates, which must not be in doubt. Null if it is absent or blank.
const Column* FindDates(const Table& table, const std::string& name);

}  // namespace churnlab

#include "data/dataset/histories.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "data/dataset/as_of.h"

namespace churnlab {

Histories Histories::Of(const Table& table, size_t time, std::span<const size_t> rows,
                        Owners owners) {
  const Column& times = table.columns[time];
  Histories histories{time};
  std::unordered_map<size_t, size_t> places;
  for (const size_t row : rows) {
    if (times.IsMissing(row)) continue;
    const size_t place = places.try_emplace(owners[row], places.size()).first->second;
    histories.customers.resize(places.size());
    histories.customers[place].push_back(row);
  }
  for (RowList& history : histories.customers) {
    std::ranges::stable_sort(history, {}, [&](size_t row) {
      return times.IsNumeric() ? times.numbers[row] : times.codes[row];
    });
  }
  return histories;
}

std::optional<Histories> Histories::Find(const Table& table, std::span<const size_t> rows,
                                         Owners owners) {
  constexpr size_t kFewestWithSeveral = 4 * kFewestCustomers;
  const auto is_time = [](const Column& column) { return column.spec.role == Role::kTime; };
  const bool named = std::ranges::any_of(table.columns, is_time);
  std::optional<Histories> best;
  size_t most_changes = 0;
  size_t best_values = 0;
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    const bool time_of_day = !HasPart(Fold(column.spec.date_pattern), "%y");
    if (column.spec.type == ColumnType::kText || time_of_day ||
        (named && is_time(column) && !IsInTimeOrder(column)) ||
        (named ? !is_time(column)
               : column.spec.type != ColumnType::kDate || column.spec.role != Role::kFeature))
      continue;
    Histories found = Of(table, c, rows, owners);
    const DistinctValues times = FindDistinct(column);
    size_t changes = 0;
    size_t several = 0;
    for (const RowList& history : found.customers) {
      for (size_t i = 1; i < history.size(); ++i)
        changes += times.codes[history[i]] != times.codes[history[i - 1]] ? 1 : 0;
      several += times.codes[history.front()] != times.codes[history.back()] ? 1 : 0;
    }
    if (several < std::max(kFewestWithSeveral, found.customers.size() / 10) ||
        changes < most_changes)
      continue;
    // Of two that change as often, a period has far fewer values than a date within it.
    if (changes == most_changes && 2 * times.size() > best_values) continue;
    best_values = times.size();
    most_changes = changes;
    best = std::move(found);
  }
  return best;
}

bool Histories::IsConstant(const Column& column) const {
  const DistinctValues values = FindDistinct(column);
  const size_t changing = std::ranges::count_if(customers, [&](const RowList& history) {
    return std::ranges::any_of(
        history, [&](size_t row) { return values.codes[row] != values.codes[history.front()]; });
  });
  return changing < kFewestCustomers;
}

}  // namespace churnlab

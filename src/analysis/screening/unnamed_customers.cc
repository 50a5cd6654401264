#include "analysis/screening/unnamed_customers.h"

#include <algorithm>
#include <unordered_map>

#include "analysis/screening/identifiers.h"
#include "data/dataset/steadiness.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

constexpr size_t kFewestKeys = 20;

// The anchor, and the columns that change least while it stays.
RowList SteadyColumns(const std::vector<DistinctValues>& values, size_t anchor, RowList others) {
  // Customers may share an anchor, so that nothing is wholly steady beside it.
  constexpr double kLeastSteadiness = 0.25;
  std::erase(others, anchor);
  std::vector<double> steadiness;
  for (const size_t other : others) steadiness.push_back(Steadiness(values[anchor], values[other]));
  RowList steady = {anchor};
  if (others.empty()) return steady;
  const double best = *std::ranges::max_element(steadiness);
  const double least = std::max(kLeastSteadiness, best - 0.01 - (1 - best) / 5);
  for (size_t i = 0; i < others.size(); ++i) {
    if (steadiness[i] >= least) steady.push_back(others[i]);
  }
  return steady;
}

bool NamesPeriod(const Column& column) {
  const ColumnName name(column.spec.name);
  return name.SaysOnly(Term::kPeriod, {Term::kDate}) || name.Is(Term::kDate);
}

// A personal column, or dates as scattered as birthdays are.
bool CouldBePersons(const Column& column, const DistinctValues& values) {
  constexpr double kThreeYears = 3 * 365 * kSecondsPerDay;
  if (column.spec.role == Role::kPersonal) return true;
  return column.spec.type == ColumnType::kDate && !NamesPeriod(column) &&
         column.numbers[values.first_rows.back()] - column.numbers[values.first_rows.front()] >
             kThreeYears;
}

// Such as an age and a birth date, of which one follows from the other.
bool MoveTogether(const Column& a, const DistinctValues& of_a, const Column& b) {
  if (!a.IsNumeric() || !b.IsNumeric()) return false;
  size_t rises = 0;
  size_t falls = 0;
  for (size_t code = 1; code < of_a.size(); ++code) {
    const double step = b.numbers[of_a.first_rows[code]] - b.numbers[of_a.first_rows[code - 1]];
    rises += step > 0 ? 1 : 0;
    falls += step < 0 ? 1 : 0;
  }
  return 10 * std::min(rises, falls) <= rises + falls;
}

// A product fixes its price and a postcode its coordinates, so steady columns alone show no person.
// It takes something that is a person's, and a second detail that tells as many of them apart.
bool DescribesPersons(const Table& table, const std::vector<DistinctValues>& values,
                      const RowList& steady, const DistinctValues& key) {
  const auto is_detailed = [&](size_t c) { return 2 * values[c].size() >= key.size(); };
  return std::ranges::any_of(steady, [&](size_t own) {
    return is_detailed(own) && CouldBePersons(table.columns[own], values[own]) &&
           std::ranges::any_of(steady, [&](size_t other) {
             return other != own && is_detailed(other) &&
                    !MoveTogether(table.columns[own], values[own], table.columns[other]);
           });
  });
}

}  // namespace

DistinctValues Combine(const std::vector<DistinctValues>& values, const RowList& columns) {
  DistinctValues combined;
  std::unordered_map<uint64_t, int32_t> codes;
  for (size_t row = 0; row < values.front().codes.size(); ++row) {
    uint64_t hash = 0;
    for (const size_t c : columns)
      hash = Scramble(hash + static_cast<uint32_t>(values[c].codes[row]) + 2);
    const auto [entry, fresh] = codes.try_emplace(hash, static_cast<int32_t>(codes.size()));
    if (fresh) {
      combined.counts.push_back(0);
      combined.first_rows.push_back(row);
    }
    ++combined.counts[combined.codes.emplace_back(entry->second)];
  }
  return combined;
}

RowList FindFingerprint(const Table& table, const std::vector<DistinctValues>& values,
                        const RowList& candidates) {
  constexpr size_t kMostAnchors = 12;
  RowList anchors = candidates;
  std::erase_if(anchors, [&](size_t c) {
    return values[c].size() < 3 || values[c].size() + kFewestKeys > values[c].present() ||
           values[c].missing > values[c].present();
  });
  // Those that could show a person come first, and then those whose values nearly all repeat.
  const auto promise = [&](size_t c) {
    const std::vector<size_t>& counts = values[c].counts;
    return std::pair(CouldBePersons(table.columns[c], values[c]),
                     std::ssize(counts) - 2 * std::ranges::count(counts, 1));
  };
  std::ranges::stable_sort(anchors, std::greater(), promise);
  anchors.resize(std::min(anchors.size(), kMostAnchors));
  RowList best;
  for (const size_t anchor : anchors) {
    RowList steady = SteadyColumns(values, anchor, candidates);
    if (steady.size() <= best.size()) continue;
    const DistinctValues key = Combine(values, steady);
    if (DescribesPersons(table, values, steady, key) ||
        (!NamesPeriod(table.columns[anchor]) && FindPeriodOf(key, table, values)))
      best = std::move(steady);
  }
  return best;
}

}  // namespace churnlab

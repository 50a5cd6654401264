#include "analysis/screening/copies.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

// By row, the first row with the same codes. With `shuffle`, each column is first put in an order
// of its own, which leaves only the repeats of chance. Rows are told apart by a 64-bit hash.
RowList FirstEqualRows(ColumnValues columns, const RandomStream* shuffle) {
  std::vector<std::pair<uint64_t, size_t>> hashes(columns.empty() ? 0 : columns[0]->codes.size());
  for (uint32_t c = 0; c < columns.size(); ++c) {
    std::vector<int32_t> codes = columns[c]->codes;
    if (shuffle != nullptr) Shuffle(codes, {shuffle->seed, shuffle->purpose, c});
    for (size_t row = 0; row < hashes.size(); ++row) {
      const uint64_t mixed =
          (hashes[row].first + static_cast<uint32_t>(codes[row]) + 2) * 0x9E3779B97F4A7C15;
      hashes[row] = {mixed ^ mixed >> 29, row};
    }
  }
  std::ranges::sort(hashes);
  RowList first(hashes.size());
  for (size_t i = 0; i < hashes.size(); ++i) {
    const bool repeat = i > 0 && hashes[i].first == hashes[i - 1].first;
    first[hashes[i].second] = repeat ? first[hashes[i - 1].second] : hashes[i].second;
  }
  return first;
}

size_t Repeats(const RowList& first) {
  size_t repeats = 0;
  for (size_t row = 0; row < first.size(); ++row) repeats += first[row] == row ? 0 : 1;
  return repeats;
}

// How many other rows would have this row's values if the columns were independent.
double ExpectedTwins(ColumnValues columns, size_t row) {
  const auto others = static_cast<double>(columns[0]->codes.size() - 1);
  double twins = others;
  for (const DistinctValues* column : columns)
    twins *= static_cast<double>(column->CountAt(row) - 1) / others;
  return twins;
}

// Columns that depend on each other repeat a row more often than shuffled ones do. But such a row
// has near misses too: others that differ from it in one coarse column alone, for several columns.
bool RepeatsAreCrowded(ColumnValues columns, const RowList& first) {
  constexpr size_t kMostLevels = 10;
  RowList distinct = AllRows(first.size());
  std::erase_if(distinct, [&](size_t row) { return first[row] != row; });
  const auto term = [&](size_t c, size_t row) {
    return Scramble((uint64_t{c + 1} << 32) + static_cast<uint32_t>(columns[c]->codes[row]));
  };
  std::vector<uint64_t> hashes(first.size());
  for (size_t c = 0; c < columns.size(); ++c) {
    for (const size_t row : distinct) hashes[row] += term(c, row);
  }
  std::vector<size_t> near_misses(first.size());
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c]->size() > kMostLevels) continue;
    std::vector<std::pair<uint64_t, size_t>> rest(distinct.size());
    for (size_t i = 0; i < rest.size(); ++i)
      rest[i] = {hashes[distinct[i]] - term(c, distinct[i]), distinct[i]};
    std::ranges::sort(rest);
    for (size_t i = 0; i < rest.size(); ++i) {
      if ((i > 0 && rest[i - 1].first == rest[i].first) ||
          (i + 1 < rest.size() && rest[i + 1].first == rest[i].first))
        ++near_misses[rest[i].second];
    }
  }
  size_t crowded = 0;
  for (size_t row = 0; row < first.size(); ++row)
    crowded += first[row] != row && near_misses[first[row]] >= 2 ? 1 : 0;
  return crowded * 10 >= Repeats(first) * 9;
}

}  // namespace

size_t CountRepeats(ColumnValues columns) { return Repeats(FirstEqualRows(columns, nullptr)); }

void JoinUnlikelyTwins(ColumnValues columns, GroupBuilder& groups) {
  constexpr double kUnlikely = 0.05;
  const RowList first = FirstEqualRows(columns, nullptr);
  // Rows that often repeat may be kinds of customer, whose columns follow from each other.
  if (5 * Repeats(first) > first.size()) return;
  for (size_t row = 0; row < first.size(); ++row) {
    if (first[row] != row && ExpectedTwins(columns, row) < kUnlikely) groups.Join(row, first[row]);
  }
}

size_t JoinExactCopies(ColumnValues features, uint64_t seed, GroupBuilder& groups) {
  const RowList first = FirstEqualRows(features, nullptr);
  if (Repeats(first) == 0) return 0;
  const RandomStream stream{seed, Purpose::kScreening};
  const auto by_chance = static_cast<double>(Repeats(FirstEqualRows(features, &stream)));
  if (static_cast<double>(Repeats(first)) <= 2 * by_chance + 3 * std::sqrt(by_chance) ||
      RepeatsAreCrowded(features, first))
    return 0;

  // A pattern that very many rows share is a kind of customer, and not one customer.
  std::vector<size_t> sizes(first.size());
  for (const size_t row : first) ++sizes[row];
  const size_t largest = std::max<size_t>(10, first.size() / 100);
  size_t joined = 0;
  for (size_t row = 0; row < first.size(); ++row) {
    if (first[row] == row || sizes[first[row]] > largest || ExpectedTwins(features, row) >= 0.5)
      continue;
    joined += groups.Join(row, first[row]) ? 1 : 0;
  }
  return joined;
}

}  // namespace churnlab

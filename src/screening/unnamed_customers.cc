#include "screening/unnamed_customers.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "screening/identifiers.h"

namespace churnlab {
namespace {

constexpr size_t kFewestKeys = 20;

// How often two rows that agree in `anchor` agree in `other` too: 0 by chance, and 1 always.
double Steadiness(const DistinctValues& anchor, const DistinctValues& other) {
  std::vector<size_t> last_row(anchor.size(), SIZE_MAX);
  double pairs = 0;
  double agreed = 0;
  for (size_t row = 0; row < anchor.codes.size(); ++row) {
    if (anchor.codes[row] == kMissingCode) continue;
    const size_t before = std::exchange(last_row[anchor.codes[row]], row);
    if (before == SIZE_MAX || other.codes[row] == kMissingCode) continue;
    ++pairs;
    agreed += other.codes[before] == other.codes[row] ? 1 : 0;
  }
  const double chance = CollisionChance(other);
  return pairs < kFewestKeys || chance > 0.9 ? 0 : (agreed / pairs - chance) / (1 - chance);
}

// The anchor, and the columns that change least while it stays.
RowList SteadyColumns(const std::vector<DistinctValues>& values, size_t anchor, RowList others) {
  // Customers may share an anchor, so that nothing is wholly steady beside it.
  constexpr double kLeastSteadiness = 0.25;
  std::erase(others, anchor);
  std::vector<double> steadiness;
  for (const size_t other : others) steadiness.push_back(Steadiness(values[anchor], values[other]));
  RowList steady = {anchor};
  if (others.empty()) return steady;
  const double best = *std::max_element(steadiness.begin(), steadiness.end());
  const double least = std::max(kLeastSteadiness, best - 0.01 - (1 - best) / 5);
  for (size_t i = 0; i < others.size(); ++i) {
    if (steadiness[i] >= least) steady.push_back(others[i]);
  }
  return steady;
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
  constexpr size_t kMostAnchors = 8;
  // Where more rows share the values, they describe a town or a product.
  constexpr size_t kMostRowsEach = 40;
  RowList anchors = candidates;
  std::erase_if(anchors, [&](size_t c) {
    return values[c].size() < kFewestKeys || 3 * values[c].size() > 2 * values[c].present() ||
           values[c].missing > values[c].present();
  });
  // Those whose every value repeats come first, and then those with the most values.
  const auto promise = [&](size_t c) {
    const std::vector<size_t>& counts = values[c].counts;
    return std::count_if(counts.begin(), counts.end(), [](size_t count) { return count > 1; }) -
           std::count(counts.begin(), counts.end(), 1);
  };
  std::stable_sort(anchors.begin(), anchors.end(),
                   [&](size_t a, size_t b) { return promise(a) > promise(b); });
  anchors.resize(std::min(anchors.size(), kMostAnchors));
  RowList best;
  for (const size_t anchor : anchors) {
    RowList steady = SteadyColumns(values, anchor, candidates);
    if (steady.size() <= best.size()) continue;
    const DistinctValues key = Combine(values, steady);
    if (3 * key.size() > 2 * key.present()) continue;
    const bool most_of_the_row = steady.size() >= 3 && 2 * steady.size() >= candidates.size() &&
                                 kMostRowsEach * key.size() >= key.present();
    if (most_of_the_row || FindPeriodOf(key, table, values)) best = std::move(steady);
  }
  return best;
}

}  // namespace churnlab

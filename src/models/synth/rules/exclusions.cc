#include "models/synth/rules/exclusions.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/parallel.h"
#include "models/synth/level_codec.h"

namespace churnlab {
namespace {

static_assert(LevelCodec::kMostSlots <= 64);
constexpr uint64_t Bit(size_t slot) { return uint64_t{1} << slot; }

struct Crosstab {
  // By slot of the first column and then of the second.
  std::vector<std::vector<double>> cells;
  std::vector<double> firsts;
  std::vector<double> seconds;
  double rows = 0;
};

// Nothing once every cell has a row.
std::optional<Crosstab> CountWithGaps(std::span<const int32_t> a, size_t a_slots,
                                      std::span<const int32_t> b, size_t b_slots) {
  Crosstab table{std::vector(a_slots, std::vector<double>(b_slots)), std::vector<double>(a_slots),
                 std::vector<double>(b_slots)};
  size_t empty = a_slots * b_slots;
  for (size_t row = 0; row < a.size(); ++row) {
    if (a[row] < 0 || b[row] < 0) continue;
    if (table.cells[a[row]][b[row]]++ == 0 && --empty == 0) return std::nullopt;
    ++table.firsts[a[row]];
    ++table.seconds[b[row]];
    ++table.rows;
  }
  return table;
}

}  // namespace

SlotExclusions::SlotExclusions(const std::vector<std::vector<int32_t>>& slots,
                               std::span<const int> counts,
                               const std::function<bool(size_t, size_t)>& wanted,
                               const Context& context, std::vector<Implication>& implications) {
  // Minus the log of a chance so small that no gap of all those tried should reach it.
  const double least = 2 * std::log(std::accumulate(counts.begin(), counts.end(), 1.0)) + 3;
  std::vector<std::vector<Pair>> pairs(slots.size());
  std::vector<std::vector<Implication>> implied(slots.size());
  ParallelFor(context, slots.size(), [&](size_t b) {
    for (size_t a = 0; a < b && counts[b] > 1; ++a) {
      const auto table = counts[a] > 1 && wanted(a, b)
                             ? CountWithGaps(slots[a], counts[a], slots[b], counts[b])
                             : std::nullopt;
      if (!table) continue;
      const auto implies = [&](double both, double own, double other) {
        return both > 0 && both == own && own * std::log(table->rows / other) > least;
      };
      Pair pair{a, b, std::vector<uint64_t>(counts[a])};
      for (int32_t i = 0; i < counts[a]; ++i) {
        for (int32_t j = 0; j < counts[b]; ++j) {
          const double both = table->cells[i][j];
          if (both == 0 && table->firsts[i] * table->seconds[j] > least * table->rows)
            pair.excluded[i] |= Bit(j);
          if (implies(both, table->firsts[i], table->seconds[j])) {
            pair.excluded[i] |= ~Bit(j);
            implied[b].push_back({a, i, b, j});
          }
          if (!implies(both, table->seconds[j], table->firsts[i])) continue;
          for (int32_t other = 0; other < counts[a]; ++other)
            pair.excluded[other] |= other == i ? 0 : Bit(j);
          implied[b].push_back({b, j, a, i});
        }
      }
      if (std::ranges::count(pair.excluded, 0) < counts[a]) pairs[b].push_back(std::move(pair));
    }
  });
  pairs_ = Concatenate(pairs);
  implications = Concatenate(implied);
}

SlotExclusions::SlotExclusions(const ModelReader& in, std::span<const int> counts) {
  const auto words = in.GetArray<uint64_t>("exclusions");
  for (size_t at = 0; at < words.size();) {
    in.Require(at + 2 <= words.size() && words[at] < words[at + 1] &&
                   words[at + 1] < counts.size() && at + 2 + counts[words[at]] <= words.size(),
               "exclusions");
    in.Require(pairs_.empty() || pairs_.back().second <= words[at + 1], "exclusions");
    const uint64_t* excluded = &words[at] + 2;
    pairs_.push_back({words[at], words[at + 1], {excluded, excluded + counts[words[at]]}});
    at += 2 + pairs_.back().excluded.size();
  }
}

// Each pair is its two columns, and then its words.
void SlotExclusions::Save(ModelWriter out) const {
  std::vector<uint64_t> words;
  for (const Pair& pair : pairs_) {
    words.insert(words.end(), {pair.first, pair.second});
    words.insert(words.end(), pair.excluded.begin(), pair.excluded.end());
  }
  out.PutArray("exclusions", words);
}

bool SlotExclusions::Mend(std::span<int32_t> row, std::span<const int> counts, size_t fixed) const {
  std::vector<uint64_t> barred(row.size());
  for (const Pair& pair : pairs_) {
    if (pair.second != fixed) continue;
    for (size_t slot = 0; slot < pair.excluded.size(); ++slot)
      barred[pair.first] |= (pair.excluded[slot] >> row[fixed] & 1) << slot;
  }
  bool whole = true;
  auto pair = pairs_.begin();
  for (size_t column = 0; column < row.size(); ++column) {
    for (; pair != pairs_.end() && pair->second == column; ++pair)
      barred[column] |= pair->excluded[row[pair->first]];
    if ((barred[column] & Bit(row[column])) == 0) continue;
    whole = false;
    if (const int open = std::countr_one(barred[column]); open < counts[column] && column != fixed)
      row[column] = open;
  }
  return whole;
}

}  // namespace churnlab

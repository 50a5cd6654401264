#include "models/synth/holdings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace churnlab {
namespace {

// Walks inwards from one end, at most to the middle.
template <typename Iterator>
double PullIn(const ColumnSpec& spec, const NumberForm& whole, Iterator at, Iterator end,
              size_t depth) {
  // The search for a gap among dense values gives up after so many of them.
  constexpr int kMostTries = 20;
  const Iterator middle = at + (end - at) / 2;
  HolderCount beyond;
  std::optional<double> first_try;
  for (int tries = 0; at + 1 != end && tries < kMostTries; ++at) {
    if (at->IsCommon()) return at->value;
    for (const size_t owner : at->owners) beyond.Add(owner);
    if (beyond.count() < depth) continue;
    const double between = whole.Nearest(spec, std::midpoint(at->value, at[1].value));
    if (between != at->value && between != at[1].value) return between;
    if (!first_try) first_try = between;
    tries = at < middle ? tries + 1 : kMostTries;
  }
  return at->IsCommon() ? at->value : first_try.value_or(at->value);
}

}  // namespace

std::vector<Holding> HoldingsOf(std::span<const double> values, Owners owners) {
  std::vector<std::pair<double, size_t>> cells;
  for (size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) cells.emplace_back(values[row], owners[row]);
  }
  std::ranges::sort(cells);
  std::vector<Holding> holdings;
  for (const auto& [value, owner] : cells) {
    if (holdings.empty() || holdings.back().value != value) holdings.push_back({value});
    Holding& holding = holdings.back();
    ++holding.rows;
    if (holding.owners.empty() || holding.owners.back() != owner) holding.owners.push_back(owner);
  }
  return holdings;
}

size_t CountCustomers(std::span<const Holding> holdings) {
  RowList owners;
  for (const Holding& holding : holdings)
    owners.insert(owners.end(), holding.owners.begin(), holding.owners.end());
  return CountCustomers(owners);
}

NumberForm SafeRange(const ColumnSpec& spec, double grid, std::span<const Holding> holdings,
                     size_t depth) {
  const NumberForm whole{holdings.front().value, holdings.back().value, grid};
  depth = std::clamp<size_t>(CountCustomers(holdings) / 3, 1, depth);
  const auto [low, high] =
      std::minmax({PullIn(spec, whole, holdings.begin(), holdings.end(), depth),
                   PullIn(spec, whole, holdings.rbegin(), holdings.rend(), depth)});
  return {low, high, grid};
}

}  // namespace churnlab

#include "models/encode/similarity/likeness.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "models/encode/bins.h"

namespace churnlab {

LikenessIndex::LikenessIndex(std::span<const Column* const> columns,
                             std::span<const DistinctValues* const> values, RowList order)
    : order_(std::move(order)), places_(order_.size()), surprise_(order_.size() + 1) {
  constexpr size_t kMostBins = 1024;
  for (size_t place = 0; place < order_.size(); ++place) {
    places_[order_[place]] = place;
    surprise_[place + 1] = static_cast<float>(
        std::log(static_cast<double>(order_.size()) / static_cast<double>(place + 1)));
  }
  for (size_t c = 0; c < columns.size(); ++c) {
    const DistinctValues& distinct = *values[c];
    const bool numeric = columns[c]->IsNumeric();
    const std::vector<int32_t> bin_of =
        EqualFrequencyBins(distinct, numeric ? kMostBins : std::numeric_limits<uint16_t>::max());
    const uint16_t blank = bin_of.empty() ? 0 : bin_of.back() + 1;
    Coded coded{columns[c], {}, std::vector<size_t>(blank + 2), {}};
    for (const size_t row : order_) {
      coded.bins.push_back(distinct.codes[row] == kMissingCode ? blank
                                                               : bin_of[distinct.codes[row]]);
      ++coded.rows_before[coded.bins.back() + 1];
    }
    std::partial_sum(coded.rows_before.begin(), coded.rows_before.end(), coded.rows_before.begin());
    for (size_t code = 0; numeric && code < bin_of.size(); ++code) {
      if (bin_of[code] == std::ssize(coded.least))
        coded.least.push_back(columns[c]->numbers[distinct.first_rows[code]]);
    }
    columns_.push_back(std::move(coded));
  }
}

LikenessIndex::View LikenessIndex::ViewFrom(const Coded& coded, size_t row, double shift) const {
  const auto between = [&](size_t a, size_t b) {
    return surprise_[coded.rows_before[std::max(a, b) + 1] - coded.rows_before[std::min(a, b)]];
  };
  const uint16_t own = coded.bins[places_[row]];
  View view{own, between(own, own)};
  if (coded.least.empty() || coded.column->IsMissing(row)) return view;
  if (shift != 0) {
    // The nudge keeps a rounded sum from falling just short of its bin.
    const double value = coded.column->numbers[row] + shift;
    view.own = std::upper_bound(coded.least.begin() + 1, coded.least.end(),
                                value + 1e-12 * std::abs(value)) -
               coded.least.begin() - 1;
  }
  view.by_bin.resize(coded.least.size() + 1);
  for (size_t bin = 0; bin < coded.least.size(); ++bin) view.by_bin[bin] = between(view.own, bin);
  return view;
}

void LikenessIndex::View::AddTo(std::span<float> likeness, const uint16_t* bins) const {
  if (by_bin.empty()) {
    const float match = weight;
    for (size_t i = 0; i < likeness.size(); ++i) likeness[i] += bins[i] == own ? match : 0;
  } else {
    for (size_t i = 0; i < likeness.size(); ++i) likeness[i] += by_bin[bins[i]];
  }
}

std::vector<LikenessIndex::Neighbour> LikenessIndex::Nearest(size_t row,
                                                             std::span<const double> shifts,
                                                             size_t count, size_t reach) const {
  std::vector<View> views;
  for (size_t c = 0; c < columns_.size(); ++c)
    views.push_back(ViewFrom(columns_[c], row, shifts.empty() ? 0 : shifts[c]));
  reach = std::min(reach, order_.size());
  const size_t begin =
      std::min(places_[row] - std::min(places_[row], reach / 2), order_.size() - reach);

  std::vector<Neighbour> best;
  std::array<float, 2048> block{};
  for (size_t first = begin; first < begin + reach; first += block.size()) {
    block.fill(0);
    const auto likeness = std::span(block).first(std::min(block.size(), begin + reach - first));
    for (size_t c = 0; c < columns_.size(); ++c) views[c].AddTo(likeness, &columns_[c].bins[first]);
    for (size_t i = 0; i < likeness.size(); ++i) {
      if ((best.size() == count && likeness[i] <= best.back().likeness) || order_[first + i] == row)
        continue;
      const auto place =
          std::ranges::find_if(best, [&](const Neighbour& n) { return n.likeness < likeness[i]; });
      best.insert(place, {order_[first + i], likeness[i]});
      if (best.size() > count) best.pop_back();
    }
  }
  return best;
}

}  // namespace churnlab

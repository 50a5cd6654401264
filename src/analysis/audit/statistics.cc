#include "analysis/audit/fidelity.h"

#include <array>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "math/metrics/association.h"

namespace churnlab {
namespace {

double ShapeOf(const Compared& compared, size_t c, Part other) {
  const Column& column = compared.table.columns[c];
  if (compared.continuous[c]) {
    return 1 - KolmogorovSmirnov(SortedNumbers(column, compared.train.Rows()),
                                 SortedNumbers(column, other.Rows()));
  }
  // Rare levels count as one, since a copy must not name them.
  const DistinctValues& values = compared.values[c];
  const std::vector<HolderCount> holders = compared.TrainingHolders(c);
  const auto shares = [&](Part part) {
    std::vector<double> by_level(values.size() + 2);
    for (size_t row = part.first; row < part.end(); ++row) {
      const int32_t code = values.codes[row];
      by_level[code == kMissingCode       ? 0
               : holders[code].IsCommon() ? code + 2
                                          : 1] += 1 / static_cast<double>(part.count);
    }
    return by_level;
  };
  return 1 - TotalVariation(shares(compared.train), shares(other));
}

// A column as pairs see it. A quantity also has its values, scaled to the training range.
struct Binned {
  std::vector<uint8_t> bins;
  size_t count = 0;
  std::vector<double> values{};

  [[nodiscard]] std::span<const uint8_t> Bins(Part part) const {
    return std::span(bins).subspan(part.first, part.count);
  }
  [[nodiscard]] std::span<const double> Values(Part part) const {
    return std::span(values).subspan(part.first, part.count);
  }
};

// Ten of equal width, and one for blanks.
Binned BinQuantity(const Column& column, Part train) {
  constexpr int kBins = 10;
  constexpr double kFarthest = 1e100;
  const std::vector<double> sorted = SortedNumbers(column, train.Rows());
  const double low = sorted.front() / 2;
  const double range = sorted.back() / 2 - low;
  Binned binned{{}, kBins + 1};
  for (const double value : column.numbers) {
    const double share = std::clamp((value / 2 - low) / range, -kFarthest, kFarthest);
    binned.values.push_back(share);
    binned.bins.push_back(static_cast<uint8_t>(
        std::isnan(value) ? kBins
                          : std::clamp(std::ceil(share * kBins - 1e-9) - 1, 0.0, kBins - 1.0)));
  }
  return binned;
}

// The levels commonest in training have a bin each, and the rest share one.
Binned BinLevels(const Column& column, Part train) {
  constexpr size_t kMostBins = 64;
  const DistinctValues values = FindDistinct(column);
  std::vector<size_t> counts(values.size() + 1);
  for (size_t row = train.first; row < train.end(); ++row) ++counts[values.codes[row] + 1];
  RowList order = AllRows(counts.size());
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return counts[a] > counts[b]; });
  std::vector<uint8_t> bin_of(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank)
    bin_of[order[rank]] = std::min(rank, kMostBins - 1);
  Binned binned{{}, std::min(order.size(), kMostBins)};
  for (const int32_t code : values.codes) binned.bins.push_back(bin_of[code + 1]);
  return binned;
}

struct PairMeasure {
  // Of the first with the second, and the other way: they differ only for Theil's U.
  std::array<double, 2> association;
  // Empty for two quantities.
  std::vector<double> joint{};
};

PairMeasure MeasurePair(const Binned& a, const Binned& b, Part part) {
  if (!a.values.empty() && !b.values.empty()) {
    const double r = Pearson(a.Values(part), b.Values(part));
    return {{r, r}};
  }
  std::vector<double> joint = JointShares(a.Bins(part), a.count, b.Bins(part), b.count);
  if (a.values.empty() && b.values.empty()) return {TheilsU(joint, b.count), std::move(joint)};
  const double ratio = a.values.empty() ? CorrelationRatio(a.Bins(part), b.Values(part))
                                        : CorrelationRatio(b.Bins(part), a.Values(part));
  return {{ratio, ratio}, std::move(joint)};
}

double Sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Likenesses MeasureLikeness(const Compared& compared, const Context& context) {
  // Rows times pairs: a few seconds' work.
  constexpr size_t kPairWork = 1'000'000'000;
  const size_t width = compared.table.columns.size();
  Likenesses result{.pair_sample = std::max<size_t>(kPairWork / (width * width), 500)};
  const std::array parts = {compared.synthetic, compared.holdout};
  const std::array sides = {&result.synthetic, &result.holdout};
  for (Fidelity* side : sides) {
    side->shapes.resize(width);
    side->association_gaps.resize(width * width);
  }
  std::vector<Binned> binned(width);
  ParallelFor(context, width, [&](size_t c) {
    for (size_t i = 0; i < 2; ++i) sides.at(i)->shapes[c] = ShapeOf(compared, c, parts.at(i));
    binned[c] = (compared.continuous[c] ? BinQuantity : BinLevels)(compared.table.columns[c],
                                                                   compared.train);
  });
  std::vector<double> strengths(width);
  std::array errors = {strengths, strengths};
  ParallelFor(context, width, [&](size_t a) {
    for (size_t b = 0; b < a; ++b) {
      const auto measure = [&](Part part) {
        return MeasurePair(binned[a], binned[b], part.AtMost(result.pair_sample));
      };
      const PairMeasure real = measure(compared.train);
      strengths[a] += std::pow(real.association[0], 2) + std::pow(real.association[1], 2);
      for (size_t i = 0; i < 2; ++i) {
        const PairMeasure other = measure(parts.at(i));
        std::vector<double>& gaps = sides.at(i)->association_gaps;
        gaps[a * width + b] = std::abs(real.association[0] - other.association[0]);
        gaps[b * width + a] = std::abs(real.association[1] - other.association[1]);
        errors.at(i)[a] +=
            real.joint.empty() ? gaps[a * width + b] / 2 : TotalVariation(real.joint, other.joint);
      }
    }
  });
  result.strength = Sum(strengths);
  const auto ordered_pairs = static_cast<double>(std::max<size_t>(width * (width - 1), 1));
  for (size_t i = 0; i < 2; ++i) {
    Fidelity& side = *sides.at(i);
    side.shape = Sum(side.shapes) / static_cast<double>(width);
    side.trend = 1 - 2 * Sum(errors.at(i)) / ordered_pairs;
    side.association_gap = Sum(side.association_gaps) / ordered_pairs;
  }
  return result;
}

}  // namespace churnlab

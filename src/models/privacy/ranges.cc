#include "models/privacy/ranges.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

using Pieces = std::vector<BinPiece>;

// Zero, and each power of two on either side of it; or spans of about eleven years.
Pieces FixedPieces(const ColumnSpec& spec) {
  Pieces pieces;
  if (spec.type == ColumnType::kDate) {
    constexpr int kSpanDays = 4096;
    const auto tick = [&](int day) { return ToTicks(spec, day * kSecondsPerDay); };
    for (int day = -7 * kSpanDays; day < 12 * kSpanDays; day += kSpanDays)
      pieces.push_back({tick(day), tick(day + kSpanDays) - 1});
    return pieces;
  }
  constexpr int kPowers = 96;
  for (int power = kPowers; power-- > 0;)
    pieces.push_back({1 - std::ldexp(2, power), -std::ldexp(1, power)});
  pieces.push_back({0, 0});
  for (int power = 0; power < kPowers; ++power)
    pieces.push_back({std::ldexp(1, power), std::ldexp(2, power) - 1});
  return pieces;
}

class RangeFinder {
 public:
  RangeFinder(Ledger& ledger, size_t column, const ColumnSpec& spec, const Pieces& spikes)
      : ledger_(ledger), column_(column), spec_(spec) {
    for (const BinPiece& spike : spikes) spikes_.push_back(spike.low);
  }

  // Most of the fixed pieces are empty, so one that stands alone needs more evidence.
  Pieces Locate(const BinPiece& within, double share) {
    Pieces all;
    for (const BinPiece& fixed : FixedPieces(spec_)) {
      const BinPiece part{std::max(fixed.low, within.low), std::min(fixed.high, within.high)};
      if (part.low <= part.high) all.push_back(part);
    }
    if (all.empty()) all = {within};
    all = Weigh(std::move(all), share);
    std::vector<bool> kept(all.size());
    for (size_t i = 0; i < all.size(); ++i)
      kept[i] = StandsOut(all[i].weight, i > 0 && kept[i - 1] ? 3 : 4.5);
    for (size_t i = all.size() - 1; i-- > 0;)
      kept[i] = kept[i] || (kept[i + 1] && StandsOut(all[i].weight, 3));
    Pieces found;
    for (size_t i = 0; i < all.size(); ++i) {
      if (kept[i]) found.push_back(all[i]);
    }
    return found;
  }

  // Cuts each piece into as many parts as its rows can show through the noise.
  Pieces Refine(const Pieces& pieces, double share) {
    constexpr double kMostParts = 16;
    Pieces parts;
    std::vector<size_t> ends;
    for (const BinPiece& piece : pieces) {
      const double width = piece.high - piece.low + 1;
      const double shown = std::floor(piece.weight / Threshold(3, ledger_.SigmaAt(share)));
      const double count = std::min(width, std::clamp(shown, 2.0, kMostParts));
      const auto start = [&](int part) { return piece.low + std::floor(width * part / count); };
      for (int part = 0; part < count; ++part)
        parts.push_back({start(part), std::max(start(part), start(part + 1) - 1)});
      ends.push_back(parts.size());
    }
    if (parts.size() == pieces.size()) return pieces;
    parts = Weigh(std::move(parts), share);
    Pieces refined;
    for (size_t i = 0, first = 0; i < pieces.size(); first = ends[i++]) {
      auto own = std::span(parts).subspan(first, ends[i] - first);
      // The range ends where the rows do.
      while (i == 0 && own.size() > 1 && !StandsOut(own.front().weight, 2)) own = own.subspan(1);
      while (i + 1 == pieces.size() && own.size() > 1 && !StandsOut(own.back().weight, 2))
        own = own.first(own.size() - 1);
      const Pieces kept = Sift(own);
      refined.insert(refined.end(), kept.begin(), kept.end());
      if (kept.empty()) refined.push_back({own.front().low, own.back().high, pieces[i].weight});
    }
    return refined;
  }

 private:
  // Even with next to no noise, a piece never closes in on the value of a few customers.
  [[nodiscard]] double Threshold(double deviations, double sigma) const {
    return deviations * sigma + static_cast<double>((kFewestCustomers - 1) * ledger_.most_rows());
  }
  [[nodiscard]] bool StandsOut(double rows, double deviations) const {
    return rows > Threshold(deviations, sigma_);
  }

  // Values outside every piece are not counted, lest a wild one lend its weight to the nearest.
  Pieces Weigh(Pieces pieces, double share) {
    const auto outside = static_cast<uint16_t>(pieces.size());
    BinRule rule{spec_, {}, {outside}, outside, spikes_};
    for (size_t i = 0; i < pieces.size(); ++i) {
      const double next = i + 1 < pieces.size() ? pieces[i + 1].low : HUGE_VAL;
      rule.starts.insert(rule.starts.end(), {pieces[i].low, std::min(next, pieces[i].high + 1)});
      rule.bins.insert(rule.bins.end(), {static_cast<uint16_t>(i), outside});
    }
    ledger_.SetBins(column_, rule);
    const NoisyCounts noisy = ledger_.Count({column_}, {Expense::kRanges, share});
    sigma_ = noisy.sigma;
    for (size_t i = 0; i < pieces.size(); ++i) pieces[i].weight = noisy.counts[i];
    return pieces;
  }

  // Keeps the parts that stand out. The others share their rows evenly, if together they show any.
  [[nodiscard]] Pieces Sift(std::span<const BinPiece> parts) const {
    double faint = 0;
    double faint_rows = 0;
    for (const BinPiece& part : parts) {
      if (StandsOut(part.weight, 3)) continue;
      ++faint;
      faint_rows += part.weight;
    }
    const bool keeps_faint = StandsOut(faint_rows, 2.5 * std::sqrt(faint));
    Pieces kept;
    for (const BinPiece& part : parts) {
      if (StandsOut(part.weight, 3)) {
        kept.push_back(part);
      } else if (keeps_faint) {
        kept.push_back({part.low, part.high, faint_rows / faint});
      }
    }
    return kept;
  }

  Ledger& ledger_;
  size_t column_;
  const ColumnSpec& spec_;
  // Values that are already known, and so not counted.
  std::vector<double> spikes_;
  // Of the latest count.
  double sigma_ = 0;
};

// Single values that very many customers have, such as zero or a price.
Pieces FindSpikes(Ledger& ledger, size_t column, const ColumnSpec& spec, const BinPiece& within,
                  double share) {
  constexpr size_t kMostSpikes = 500;
  Pieces spikes;
  for (const auto& [ticks, rows] : ledger.FindValues(column, spec, {Expense::kRanges, share})) {
    if (ticks >= within.low && ticks <= within.high) spikes.push_back({ticks, ticks, rows});
  }
  std::ranges::stable_sort(spikes, std::greater(), &BinPiece::weight);
  spikes.resize(std::min(spikes.size(), kMostSpikes));
  std::ranges::sort(spikes, {}, &BinPiece::low);
  return spikes;
}

// Both kinds in one order. A piece that has spikes in it is cut around them.
Pieces WithSpikes(const Pieces& pieces, const Pieces& spikes) {
  Pieces all = spikes;
  for (const BinPiece& piece : pieces) {
    const size_t first = all.size();
    double low = piece.low;
    double width = 0;
    const auto add_up_to = [&](double high) {
      if (low > high) return;
      all.push_back({low, high, piece.weight * (high - low + 1)});
      width += high - low + 1;
    };
    for (const BinPiece& spike : spikes) {
      if (spike.low < low || spike.low > piece.high) continue;
      add_up_to(spike.low - 1);
      low = spike.low + 1;
    }
    add_up_to(piece.high);
    for (BinPiece& part : std::span(all).subspan(first)) part.weight /= width;
  }
  std::ranges::stable_sort(all, {}, &BinPiece::low);
  return all;
}

}  // namespace

std::vector<BinPiece> FindPieces(Ledger& ledger, const ColumnPlan& plan, const ColumnSpec& spec,
                                 double share) {
  constexpr double kSpikesPart = 0.25;
  constexpr double kLocatingPart = 0.35;
  const std::vector<double>& range = plan.known.range;
  const BinPiece within = range.empty()
                              ? BinPiece{-HUGE_VAL, HUGE_VAL}
                              : BinPiece{ToTicks(spec, range[0]), ToTicks(spec, range[1])};
  const Pieces spikes = FindSpikes(ledger, plan.index, spec, within, kSpikesPart * share);
  RangeFinder finder(ledger, plan.index, spec, spikes);
  Pieces pieces = finder.Locate(within, kLocatingPart * share);
  if (pieces.empty() && spikes.empty() && !range.empty()) pieces = {within};
  const int cuts = spec.type == ColumnType::kDate ? 3 : 2;
  for (int cut = 0; cut < cuts; ++cut)
    pieces = finder.Refine(pieces, (1 - kSpikesPart - kLocatingPart) * share / cuts);
  return WithSpikes(pieces, spikes);
}

void GroupPieces(std::vector<BinPiece>& pieces, double least) {
  constexpr double kMostBins = 16;
  constexpr size_t kFewPieces = 3;
  // A heavy piece, such as the zeros, takes one bin and leaves the rest to the others.
  std::vector<double> weights(pieces.size());
  std::ranges::transform(pieces, weights.begin(), &BinPiece::weight);
  std::ranges::sort(weights);
  double rest = std::accumulate(weights.begin(), weights.end(), 0.0);
  double bins = kMostBins;
  for (; bins > 1 && !weights.empty() && weights.back() > rest / bins; --bins, weights.pop_back())
    rest -= weights.back();
  const double wanted = pieces.size() <= kFewPieces ? 0 : std::max(least, rest / bins);
  uint16_t bin = 0;
  double held = 0;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0 && held + pieces[i].weight / 2 > wanted) {
      ++bin;
      held = 0;
    }
    pieces[i].bin = bin;
    held += pieces[i].weight;
  }
}

BinRule RuleForPieces(const ColumnSpec& spec, std::span<const BinPiece> pieces) {
  BinRule rule{.spec = spec, .blank = static_cast<uint16_t>(pieces.back().bin + 1)};
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) rule.starts.push_back(std::ceil((pieces[i - 1].high + pieces[i].low) / 2));
    rule.bins.push_back(pieces[i].bin);
  }
  return rule;
}

}  // namespace churnlab

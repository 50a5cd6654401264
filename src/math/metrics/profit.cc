#include "math/metrics/profit.h"

#include <boost/math/special_functions/beta.hpp>
#include <numeric>

#include "base/parallel.h"
#include "math/metrics/bootstrap.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

// The steps of the ROC curve's convex hull, the steepest first.
std::vector<Tie> HullSteps(const std::vector<Tie>& ties) {
  std::vector<Tie> steps;
  for (Tie step : ties) {
    while (!steps.empty() &&
           steps.back().positives * step.rows() <= step.positives * steps.back().rows()) {
      step.Add(steps.back());
      steps.pop_back();
    }
    steps.push_back(step);
  }
  return steps;
}

// Rows in falling order of expected gain, and what the first so many of them earn.
class Ledger {
 public:
  Ledger(std::span<const double> expected, std::span<const double> realised)
      : expected_(expected), realised_(realised), order_(expected.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    // A file sorted by outcome must not decide ties.
    std::ranges::sort(order_, [&](size_t a, size_t b) {
      return expected[a] != expected[b] ? expected[a] > expected[b] : Scramble(a) < Scramble(b);
    });
  }

  template <typename Weight>
  [[nodiscard]] std::vector<double> Totals(const Weight& weight_of_row) const {
    std::vector<double> totals(order_.size() + 1);
    for (size_t i = 0; i < order_.size(); ++i)
      totals[i + 1] = totals[i] + weight_of_row(order_[i]) * realised_[order_[i]];
    return totals;
  }

  // No cut-off can part rows that tie.
  [[nodiscard]] size_t BestCut(const std::vector<double>& totals) const {
    size_t best = 0;
    for (size_t cut = 1; cut < totals.size(); ++cut) {
      if (totals[cut] > totals[best] &&
          (cut == order_.size() || expected_[order_[cut]] != expected_[order_[cut - 1]]))
        best = cut;
    }
    return best;
  }

 private:
  std::span<const double> expected_;
  std::span<const double> realised_;
  std::vector<size_t> order_;
};

}  // namespace

Profit MeasureProfit(std::span<const double> expected, std::span<const double> realised,
                     std::span<const size_t> groups, const Context& context, size_t most_contacts) {
  const Ledger ledger(expected, realised);
  const std::vector<double> totals = ledger.Totals([](size_t) { return 1.0; });
  Profit profit{.rows = expected.size()};
  profit.contacts = std::min<size_t>(
      most_contacts, std::ranges::count_if(expected, [](double gain) { return gain > 0; }));
  const size_t best = ledger.BestCut(totals);
  const auto share_of = [&](size_t cut) {
    return static_cast<double>(cut) / static_cast<double>(profit.rows);
  };

  std::vector<size_t> cuts = {profit.contacts, best};
  for (size_t percent = 0; percent <= 100; ++percent)
    cuts.push_back((percent * profit.rows + 50) / 100);
  std::vector<double> best_shares(ResamplesFor(profit.rows));
  std::vector<std::vector<double>> at_cuts(cuts.size(), best_shares);
  ParallelFor(context, best_shares.size(), [&](size_t i) {
    const std::vector<double> resampled =
        ledger.Totals([&](size_t row) { return TimesDrawn(context.seed(), i, groups[row]); });
    best_shares[i] = share_of(ledger.BestCut(resampled));
    for (size_t c = 0; c < cuts.size(); ++c) at_cuts[c][i] = resampled[cuts[c]];
  });

  const auto at = [&](size_t c) { return PercentileInterval(totals[cuts[c]], at_cuts[c]); };
  profit.earned = at(0);
  profit.best_earned = at(1);
  profit.best_share = PercentileInterval(share_of(best), best_shares);
  for (size_t c = 2; c < cuts.size(); ++c) profit.curve.push_back(at(c));
  return profit;
}

// A step of the hull is worth taking when the save rate is above its break-even point, so each adds
// an integral over the tail of the Beta density.
Empc ExpectedMaximumProfit(std::span<const double> risks, std::span<const int8_t> labels,
                           Empc empc) {
  constexpr double kAlpha = 6;
  constexpr double kBeta = 14;
  const auto rows = static_cast<double>(labels.size());
  for (const Tie& step : HullSteps(RankedTies(risks, labels))) {
    const double if_all_saved = step.positives * (empc.value - empc.incentive);
    const double outlay = step.rows() * empc.cost + step.negatives * empc.incentive;
    if (if_all_saved <= outlay) break;
    const double even = outlay / if_all_saved;
    const double chance = boost::math::ibetac(kAlpha, kBeta, even);
    const double saved = kAlpha / (kAlpha + kBeta) * boost::math::ibetac(kAlpha + 1, kBeta, even);
    empc.per_customer += (if_all_saved * saved - outlay * chance) / rows;
    empc.contacted_share += step.rows() * chance / rows;
  }
  return empc;
}

}  // namespace churnlab

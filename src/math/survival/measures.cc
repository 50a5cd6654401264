#include "math/survival/measures.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "math/metrics/bootstrap.h"
#include "math/survival/kaplan_meier.h"

namespace churnlab {
namespace {

// `measure` takes how often each stay counts.
template <typename Measure>
Estimate Resampled(std::span<const size_t> groups, const Context& context, const Measure& measure) {
  constexpr size_t kResamples = 200;
  std::vector<double> values(kResamples);
  ParallelFor(context, kResamples, [&](size_t resample) {
    std::vector<double> counts;
    for (const size_t group : groups) counts.push_back(TimesDrawn(context.seed(), resample, group));
    values[resample] = measure(counts);
  });
  return PercentileInterval(measure(std::vector<double>(groups.size(), 1)), std::move(values));
}

// Fenwick's tree.
class PrefixSums {
 public:
  explicit PrefixSums(size_t size) : sums_(size + 1) {}

  void Add(size_t place, double value) {
    for (++place; place < sums_.size(); place += place & -place) sums_[place] += value;
  }
  [[nodiscard]] double Below(size_t place) const {
    double sum = 0;
    for (; place > 0; place &= place - 1) sum += sums_[place];
    return sum;
  }

 private:
  std::vector<double> sums_;
};

// The chance of being watched, with those who leave at a time gone before those censored at it.
KaplanMeier Censoring(Stays stays) {
  std::vector<Stay> reversed;
  for (const Stay& stay : stays) {
    reversed.push_back(stay.left() ? Stay{std::nextafter(stay.time, -1.0)}
                                   : Stay{stay.time, Ending::kLeft});
  }
  return KaplanMeier(reversed);
}

}  // namespace

Estimate Concordance(Stays stays, std::span<const double> risks, std::span<const size_t> groups,
                     const Context& context) {
  std::vector<double> sorted(risks.begin(), risks.end());
  std::ranges::sort(sorted);
  std::vector<size_t> ranks;
  for (const double risk : risks)
    ranks.push_back(std::ranges::lower_bound(sorted, risk) - sorted.begin());
  // A stay that goes on outlasts one that ends at the same time.
  const auto length = [&](size_t i) { return std::pair(stays[i].time, !stays[i].left()); };
  std::vector<size_t> order(stays.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), length);
  return Resampled(groups, context, [&](const std::vector<double>& counts) {
    PrefixSums longer(stays.size());
    double right = 0;
    double pairs = 0;
    double outlasting = 0;
    size_t added = 0;
    for (const size_t i : order) {
      if (!stays[i].left()) continue;
      for (; length(order[added]) > length(i); ++added) {
        longer.Add(ranks[order[added]], counts[order[added]]);
        outlasting += counts[order[added]];
      }
      right += counts[i] * (longer.Below(ranks[i]) + longer.Below(ranks[i] + 1)) / 2;
      pairs += counts[i] * outlasting;
    }
    return pairs > 0 ? right / pairs : 0.5;
  });
}

Estimate IntegratedBrier(Stays stays, std::span<const double> times, std::span<const float> shares,
                         std::span<const size_t> groups, const Context& context) {
  const KaplanMeier censoring = Censoring(stays);
  std::vector<double> watched;
  for (const double time : times) watched.push_back(censoring.Share(time).value);
  std::vector<double> errors(stays.size());
  for (size_t i = 0; i < stays.size(); ++i) {
    const double seen_to_leave = censoring.ShareReaching(stays[i].time);
    for (size_t t = 0; t < times.size(); ++t) {
      const double share = shares[i * times.size() + t];
      if (stays[i].time > times[t]) {
        errors[i] += (1 - share) * (1 - share) / watched[t];
      } else if (stays[i].left()) {
        errors[i] += share * share / seen_to_leave;
      }
    }
  }
  return Resampled(groups, context, [&](const std::vector<double>& counts) {
    return std::inner_product(counts.begin(), counts.end(), errors.begin(), 0.0) /
           std::max(std::accumulate(counts.begin(), counts.end(), 0.0), 1.0) /
           static_cast<double>(times.size());
  });
}

}  // namespace churnlab

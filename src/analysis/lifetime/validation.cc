#include "analysis/lifetime/validation.h"

#include <atomic>
#include <numeric>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "math/survival/kaplan_meier.h"
#include "math/survival/measures.h"

namespace churnlab {
namespace {

// Up to the time that a fifth of the stays reach. Beyond it, too few carry too much weight.
std::vector<double> TestedTimes(Stays stays) {
  constexpr int kMostTimes = 100;
  std::vector<double> lengths;
  for (const Stay& stay : stays) lengths.push_back(stay.time);
  std::ranges::sort(lengths);
  const double until = lengths[lengths.size() * 4 / 5];
  const bool whole = until <= kMostTimes && std::ranges::all_of(lengths, [](double length) {
                       return length == std::floor(length);
                     });
  const int count = whole ? static_cast<int>(until) : kMostTimes;
  std::vector<double> times;
  for (int k = 1; k <= count; ++k) {
    if (k * until / count < lengths.back()) times.push_back(k * until / count);
  }
  return times.empty() ? std::vector{0.0} : times;
}

// Stays x times.
struct Predictions {
  std::vector<float> model, pooled;
};

Predictions PredictOutOfFold(const Dataset& dataset, const StaySample& sample,
                             const std::vector<double>& times, Context& context) {
  const Stage stage(context, "validate", "Validating the curves");
  const std::vector<Split> splits = sample.Folds(dataset, {context.seed(), Purpose::kFolds});
  Predictions shares{std::vector<float>(sample.rows.size() * times.size()), {}};
  shares.pooled = shares.model;
  std::atomic<int> done = 0;
  ParallelFor(context, splits.size(), [&](size_t fold) {
    const RowList& tested = splits[fold].held_out;
    const StaySample train = sample.Subset(splits[fold].train);
    const CoxModel cox = LearnCox(dataset, train.rows, RiskSets(train.stays), context);
    HazardModel model = LearnHazards(dataset, train, cox.effects, /*refits=*/false, context);
    std::ranges::fill(model.other_steps, 0);
    const auto predict = [&](std::vector<float>& to) {
      model.ForEachCurve(dataset.table, Take(sample.rows, tested), context,
                         [&](size_t place, const HazardCurve& curve) {
                           const double entry = sample.stays[tested[place]].entry;
                           for (size_t t = 0; t < times.size(); ++t)
                             to[tested[place] * times.size() + t] = static_cast<float>(
                                 curve.Share(entry, std::max(entry, 0.0) + times[t]));
                         });
    };
    predict(shares.model);
    model.cox.clear();
    model.encoder.reset();
    model.trees_weight = 0;
    model.cox_steps = model.pooled_steps;
    predict(shares.pooled);
    stage.Advance(++done / static_cast<double>(splits.size()));
  });
  return shares;
}

// Less time expected is more risk.
std::vector<double> RisksIn(const std::vector<float>& shares, size_t times) {
  std::vector<double> risks;
  for (size_t i = 0; i < shares.size(); i += times)
    risks.push_back(-std::accumulate(&shares[i], shares.data() + i + times, 0.0));
  return risks;
}

void AddCalibration(const std::vector<Stay>& stays, const std::vector<double>& times,
                    const std::vector<float>& shares, double wanted, SurvivalMetrics& metrics) {
  constexpr size_t kGroupSize = 80;
  const size_t t = std::ranges::min(AllRows(times.size()), {},
                                    [&](size_t k) { return std::abs(times[k] - wanted); });
  metrics.calibration_time = times[t];
  const auto share = [&](size_t i) { return shares[i * times.size() + t]; };
  RowList order = AllRows(stays.size());
  // Ties must not keep the table's order, which may be that of the outcome.
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(share(i), Scramble(i)); });
  const size_t groups = std::clamp<size_t>(order.size() / kGroupSize, 1, 10);
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = group * order.size() / groups;
    const std::span some =
        std::span(order).subspan(first, (group + 1) * order.size() / groups - first);
    const KaplanMeier observed(Take(stays, some));
    double sum = 0;
    for (const size_t i : some) sum += share(i);
    if (some.size() >= kFewestCustomers)
      metrics.calibration.push_back(
          {sum / static_cast<double>(some.size()), observed.Share(times[t])});
  }
}

}  // namespace

SurvivalMetrics ValidateHazards(const Dataset& dataset, const StaySample& all,
                                const std::vector<double>& at, Context& context) {
  constexpr size_t kEnoughCustomers = 25'000;
  constexpr size_t kEnoughLeavers = 1000;
  const size_t leavers = std::ranges::count_if(all.stays, &Stay::left);
  const StaySample sample =
      all.AtMost(std::max(kEnoughCustomers, kEnoughLeavers * all.rows.size() / leavers), dataset,
                 context.seed());
  std::vector<Stay> seen;
  for (const Stay& stay : sample.stays)
    seen.push_back(
        {stay.time - std::max(stay.entry, 0.0), stay.left() ? Ending::kLeft : Ending::kNone});
  const std::vector<double> times = TestedTimes(seen);
  const Predictions shares = PredictOutOfFold(dataset, sample, times, context);
  const Groups groups = Take(dataset.customers.groups, sample.rows);
  // The pooled curve tells customers apart only by the tenure at which they were first seen.
  const bool enter_late =
      std::ranges::any_of(sample.stays, [](const Stay& stay) { return stay.entry >= 0; });
  std::vector<double> risks = RisksIn(shares.model, times.size());
  const std::vector<double> pooled_risks = RisksIn(shares.pooled, times.size());
  // Otherwise it differs only by fold, and is lowest in the fold that has the most leavers.
  for (size_t i = 0; i < risks.size() && !enter_late; ++i) risks[i] -= pooled_risks[i];
  const auto concordance = [&](const std::vector<double>& some) {
    return Concordance(seen, some, groups, context);
  };
  SurvivalMetrics metrics{seen.size(),
                          {concordance(risks), enter_late ? concordance(pooled_risks).value : 0.5},
                          {IntegratedBrier(seen, times, shares.model, groups, context),
                           IntegratedBrier(seen, times, shares.pooled, groups, context).value},
                          times.back()};
  AddCalibration(seen, times, shares.model, at.back(), metrics);
  return metrics;
}

}  // namespace churnlab

#include "models/learn/lifetime/hazard_learner.h"

#include <unordered_map>

#include "base/limits.h"
#include "math/survival/kaplan_meier.h"
#include "models/learn/booster.h"

namespace churnlab {
namespace {

// Each whole tenure if customers leave only at those; otherwise quantiles of the times of leaving.
void PlaceKnots(const StaySample& sample, const RiskSets& sets, HazardModel& model) {
  constexpr double kMostWholeKnots = 200;
  constexpr size_t kQuantiles = 100;
  const double last = KaplanMeier(sample.stays).LastWith(kFewestCustomers).value_or(0);
  model.stepped =
      last >= 1 && last <= kMostWholeKnots &&
      std::ranges::all_of(sets.times, [](double time) { return time == std::floor(time); });
  model.knots = {0};
  const auto add = [&](double knot) {
    if (knot <= last && knot > model.knots.back() + 1e-9) model.knots.push_back(knot);
  };
  if (model.stepped) {
    for (int knot = 1; knot <= last; ++knot) add(knot);
    return;
  }
  const size_t leavers = std::ranges::count_if(sample.stays, &Stay::left);
  size_t since = 0;
  for (size_t t = 0; t < sets.times.size(); ++t) {
    // A step is spread back to the knot before, which must not be far off where many leave at once.
    if (t > 0 && kQuantiles * sets.leavers[t] >= leavers && sets.leavers[t] >= kFewestCustomers)
      add(sets.times[t] - std::min(1.0, (sets.times[t] - sets.times[t - 1]) / 2));
    if (kQuantiles * (since += sets.leavers[t]) < leavers) continue;
    add(sets.times[t]);
    since = 0;
  }
  add(last);
}

size_t LeaversBetween(const RiskSets& sets, double from, double to) {
  size_t leavers = 0;
  for (size_t t = sets.CountUntil(from); t < sets.CountUntil(to); ++t) leavers += sets.leavers[t];
  return leavers;
}

// Past the data, the hazard goes on at its mean over their last third, or over enough leavers.
std::vector<double> StepsOf(const std::vector<double>& knots, const RiskSets& sets,
                            std::span<const double> risks = {}) {
  constexpr size_t kEnoughLeavers = 20;
  const BaselineHazard hazard(sets, risks);
  std::vector<double> steps;
  double before = 0;
  for (const double knot : knots) {
    const double total = hazard.Until(knot);
    steps.push_back(total - std::exchange(before, total));
  }
  size_t first = knots.size() - 1;
  while (first > 0 && (3 * knots[first] > 2 * knots.back() ||
                       LeaversBetween(sets, knots[first], knots.back()) < kEnoughLeavers))
    --first;
  const double span = knots.back() - knots[first];
  steps.push_back(span > 0 ? (before - hazard.Until(knots[first])) / span : before);
  return steps;
}

// Joins steps into periods with about equally many leavers. Returns the tenure at which each ends.
std::vector<double> JoinPeriods(const RiskSets& sets, HazardModel& model) {
  constexpr size_t kFewestLeavers = 30;
  const size_t all = LeaversBetween(sets, -1, model.knots.back());
  const size_t enough = std::max(kFewestLeavers, 1 + all / HazardModel::kMostPeriods);
  std::vector<double> ends;
  for (const double knot : model.knots) {
    model.periods.push_back(static_cast<int32_t>(ends.size()));
    if (LeaversBetween(sets, ends.empty() ? -1 : ends.back(), knot) >= enough &&
        2 * LeaversBetween(sets, knot, model.knots.back()) >= enough)
      ends.push_back(knot);
  }
  model.periods.push_back(model.periods.back());
  ends.push_back(INFINITY);
  return ends;
}

// One row for each customer and period at risk. Its exposure is the pooled hazard that they lived
// through, so a period that is seen only in part counts in part.
struct PeriodRows {
  FeatureMatrix features;
  EventCounts counts{};
  std::vector<double> expected_by_cox{};
};

class TreeGrower {
 public:
  TreeGrower(const Dataset& dataset, const StaySample& sample, const std::vector<double>& ends)
      : encoder(dataset.table, sample.rows),
        dataset_(dataset),
        sample_(sample),
        sets_(sample.stays),
        pooled_(sets_),
        left_(dataset.table.rows()) {
    for (const double end : ends) ends_.push_back(sets_.CountUntil(end));
    for (size_t i = 0; i < sample.rows.size(); ++i)
      left_[sample.rows[i]] = sample.stays[i].left() ? 1 : 0;
  }

  PeriodRows ToLearn(const RowList& places) {
    return Expand(encoder.LearnManyLevels(dataset_.table, Take(sample_.rows, places), left_,
                                          dataset_.customers.groups),
                  places, {});
  }
  // `cox_risks` is by stay.
  [[nodiscard]] PeriodRows ToTest(const RowList& places,
                                  const std::vector<double>& cox_risks) const {
    return Expand(encoder.Encode(dataset_.table, Take(sample_.rows, places)), places, cox_risks);
  }

  FeatureEncoder encoder;

 private:
  [[nodiscard]] PeriodRows Expand(const FeatureMatrix& features, const RowList& places,
                                  const std::vector<double>& cox_risks) const {
    const BaselineHazard by_cox(sets_, cox_risks);
    PeriodRows rows{WithPeriod(features.levels)};
    for (size_t place = 0; place < places.size(); ++place) {
      const size_t i = places[place];
      for (size_t period = 0; period < ends_.size(); ++period) {
        const size_t first = period == 0 ? 0 : ends_[period - 1];
        const double exposure = pooled_.Exposure(i, first, ends_[period]);
        if (exposure <= 0) continue;
        AppendInPeriod(features, place, period, rows.features);
        rows.counts.events.push_back(sample_.stays[i].left() && sets_.ends[i] <= ends_[period] ? 1
                                                                                               : 0);
        rows.counts.exposures.push_back(static_cast<float>(exposure));
        if (!cox_risks.empty())
          rows.expected_by_cox.push_back(cox_risks[i] * by_cox.Exposure(i, first, ends_[period]));
      }
    }
    return rows;
  }

  const Dataset& dataset_;
  const StaySample& sample_;
  RiskSets sets_;
  BaselineHazard pooled_;
  Labels left_;
  // By period, the count of times up to its end.
  std::vector<size_t> ends_;
};

// Poisson's, in all, for that share of the hazard from the trees.
template <typename T>
double BlendLoss(const PeriodRows& rows, std::span<const T> log_risks, double weight) {
  double loss = 0;
  for (size_t i = 0; i < log_risks.size(); ++i) {
    const double expected = std::lerp(rows.expected_by_cox[i],
                                      rows.counts.exposures[i] * std::exp(log_risks[i]), weight);
    loss += expected - (rows.counts.events[i] > 0 ? std::log(std::max(expected, 1e-12)) : 0);
  }
  return loss;
}

double ChooseTreesWeight(const PeriodRows& held_out, const Forest& forest) {
  // These rows also stopped the trees, and so flatter them. The pull, in nats, holds the weight
  // near a half unless one side is plainly better.
  constexpr double kPull = 40;
  constexpr int kSteps = 20;
  const std::vector<double> log_risks = forest.Logits(held_out.features);
  std::pair<double, double> best(INFINITY, 0);
  for (int step = 0; step <= kSteps; ++step) {
    const double weight = 1.0 * step / kSteps;
    const double loss = BlendLoss<double>(held_out, log_risks, weight);
    best = std::min(best, {loss + kPull * std::pow(weight - 0.5, 2), weight});
  }
  return best.second;
}

void GrowHazardTrees(const Dataset& dataset, const StaySample& sample,
                     const std::vector<double>& ends, bool refits, HazardModel& model,
                     const Context& context) {
  constexpr int kPatience = 20;
  // More customers afford coarser steps, and need them to finish soon.
  constexpr double kManyCustomers = 7000;
  const double excess = static_cast<double>(sample.rows.size()) / kManyCustomers;
  const Boosting boosting{
      .rate = 0.2 * std::clamp(excess, 1.0, 4.0), .dense = true, .depth = 4, .least_leaf = 10};
  const Split split = sample.Folds(dataset, {context.seed(), Purpose::kValidationSplit}).back();
  const StaySample inner = sample.Subset(split.train);
  const size_t leavers = std::ranges::count_if(inner.stays, &Stay::left);
  if (model.cox.empty() || leavers < 3 * kMinChurners) return;
  TreeGrower grower(dataset, sample, ends);
  PeriodRows train = grower.ToLearn(split.train);
  const CoxModel cox = LearnCox(dataset, inner.rows, RiskSets(inner.stays), context);
  const PeriodRows held_out =
      grower.ToTest(split.held_out, CoxRisks(cox.effects, dataset.table, sample.rows));
  if (held_out.counts.events.empty()) return;
  const auto loss = [&](std::span<const float> log_risks) {
    context.ThrowIfCancelled();
    return BlendLoss(held_out, log_risks, 1) / static_cast<double>(leavers);
  };
  Booster booster(train.features, train.counts, &held_out.features, context.seed(), boosting);
  const int trees = booster.GrowUntilNoGain(
      loss, kPatience, loss(std::vector<float>(held_out.counts.events.size())));
  Forest forest = booster.ToForest(trees);
  model.trees_weight = ChooseTreesWeight(held_out, forest);
  if (model.trees_weight == 0) return;
  if (refits && trees > 0) {
    train = grower.ToLearn(AllRows(sample.rows.size()));
    Booster whole(train.features, train.counts, nullptr, context.seed(), boosting);
    for (; whole.trees() < trees; whole.AddTree()) context.ThrowIfCancelled();
    forest = whole.ToForest(trees);
  }
  model.forest = std::move(forest);
  model.encoder = std::move(grower.encoder);
}

}  // namespace

StaySample StaySample::AtMost(size_t most, const Dataset& dataset, uint64_t seed) const {
  const RandomStream stream{seed, Purpose::kLargeTableSample};
  RowList places = AllRows(rows.size());
  std::erase_if(places, [&](size_t i) {
    return stream.Below(rows.size(), dataset.customers.groups[rows[i]]) >= most;
  });
  return Subset(places);
}

std::vector<Split> StaySample::Folds(const Dataset& dataset, const RandomStream& stream) const {
  constexpr size_t kFolds = 5;
  std::unordered_map<size_t, size_t> firsts;
  Groups groups;
  Labels left;
  for (size_t i = 0; i < rows.size(); ++i) {
    groups.push_back(firsts.try_emplace(dataset.customers.groups[rows[i]], i).first->second);
    left.push_back(stays[i].left() ? 1 : 0);
  }
  const std::vector<RowList> folds = DealFolds(AllRows(rows.size()), groups, left, kFolds, stream);
  std::vector<Split> splits;
  for (size_t fold = 0; fold < kFolds; ++fold) splits.push_back(HoldOut(folds, fold));
  return splits;
}

HazardModel LearnHazards(const Dataset& dataset, const StaySample& sample,
                         std::vector<CoxEffect> cox, bool refits, const Context& context) {
  constexpr size_t kEnoughForTrees = 40'000;
  HazardModel model{.cox = std::move(cox)};
  const RiskSets sets(sample.stays);
  PlaceKnots(sample, sets, model);
  model.cox_steps = StepsOf(model.knots, sets, CoxRisks(model.cox, dataset.table, sample.rows));
  model.pooled_steps = StepsOf(model.knots, sets);
  std::vector<Stay> others = sample.stays;
  for (Stay& stay : others)
    stay.ending = stay.ending == Ending::kOther ? Ending::kLeft : Ending::kNone;
  model.other_steps = StepsOf(model.knots, RiskSets(others));
  GrowHazardTrees(dataset, sample.AtMost(kEnoughForTrees, dataset, context.seed()),
                  JoinPeriods(sets, model), refits, model, context);
  return model;
}

}  // namespace churnlab

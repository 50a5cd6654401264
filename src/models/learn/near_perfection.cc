#include "models/learn/near_perfection.h"

#include <bit>

#include "base/parallel.h"
#include "base/remedy.h"
#include "base/text.h"
#include "math/metrics/metrics.h"
#include "models/encode/features.h"
#include "models/learn/booster.h"

namespace churnlab {
namespace {

constexpr double kNearlyPerfect = 0.98;

double AucOfColumns(const Dataset& dataset, const Split& split,
                    const std::vector<std::string>& names, const Context& context) {
  constexpr int kRounds = 80;
  Table table;
  for (const std::string& name : names) table.columns.push_back(dataset.table.Get(name));
  const FeatureEncoder encoder(table, split.train);
  Booster booster(encoder.Encode(table, split.train), Take(dataset.outcome.labels, split.train),
                  nullptr, context.seed(), {.rate = 0.3});
  while (booster.trees() < kRounds) booster.AddTree();
  return Auc(booster.ToForest(kRounds).Logits(encoder.Encode(table, split.held_out)),
             Take(dataset.outcome.labels, split.held_out));
}

}  // namespace

std::optional<NearPerfection> ExplainNearPerfection(const Dataset& dataset, const Metrics& metrics,
                                                    Profile profile, Context& context) {
  constexpr size_t kMostCandidates = 5;
  constexpr size_t kEnoughRows = 10'000;
  if (metrics.auc.value < kNearlyPerfect) return std::nullopt;
  std::ranges::stable_sort(profile, std::greater(), &FeatureProfile::importance);
  profile.resize(std::min(profile.size(), kMostCandidates));
  const RowList labelled = LabelledRows(dataset.outcome.labels);
  // Two of the folds train, and one tests.
  std::vector<RowList> folds = DealFolds(labelled, dataset.customers.groups, dataset.outcome.labels,
                                         std::max<size_t>(3, 3 * labelled.size() / kEnoughRows),
                                         {context.seed(), Purpose::kScreening, 1});
  folds.resize(3);
  const Split split = HoldOut(folds, 0);
  for (const RowList& rows : {split.train, split.held_out}) {
    const Labels labels = Take(dataset.outcome.labels, rows);
    if (std::ranges::count(labels, 0) == 0 || std::ranges::count(labels, 1) == 0)
      return std::nullopt;
  }

  NearPerfection best;
  const auto is_enough = [&] { return best.auc >= metrics.auc.value - 0.01; };
  for (int size = 1; size <= 3 && !is_enough(); ++size) {
    std::vector<NearPerfection> trials;
    for (unsigned subset = 1; subset < 1U << profile.size(); ++subset) {
      if (std::popcount(subset) != size) continue;
      NearPerfection& trial = trials.emplace_back();
      for (size_t i = 0; i < profile.size(); ++i) {
        if ((subset >> i & 1) != 0) trial.columns.push_back(profile[i].name);
      }
    }
    ParallelFor(context, trials.size(), [&](size_t i) {
      trials[i].auc = AucOfColumns(dataset, split, trials[i].columns, context);
    });
    for (const NearPerfection& trial : trials) {
      if (trial.auc > best.auc) best = trial;
    }
  }
  best.explained = is_enough();
  if (best.explained) {
    context.Warn(Message(
        "The model is nearly perfect, and {} alone give an AUC of {:.3f}. That is how a leak "
        "looks: pass to [[drop]] whichever was not known before the customer left.",
        QuoteList(best.columns), best.auc));
  }
  return best;
}

}  // namespace churnlab

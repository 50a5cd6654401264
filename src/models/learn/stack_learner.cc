#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "math/metrics/logistic.h"
#include "math/metrics/metrics.h"
#include "math/metrics/mixing.h"
#include "models/learn/booster.h"
#include "models/learn/learner.h"
#include "models/learn/linear_solver.h"
#include "models/predict/stack.h"

namespace churnlab {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Examples {
  FeatureMatrix features;
  Labels labels;
};

// The same for the refit, which takes over the number of trees.
Boosting BoostingFor(const LearningTask& task) {
  return Boosting::For(task.split.train.size(), task.churner_weight);
}

// Grows trees until the held-out loss stops falling, and keeps those up to its lowest point.
Forest GrowUntilNoGain(const Examples& train, const Examples& held_out, const LearningTask& task) {
  const Boosting boosting = BoostingFor(task);
  // Fifty trees at the usual rate.
  const auto patience = static_cast<int>(std::round(2.5 / boosting.rate));
  Booster booster(train.features, train.labels, &held_out.features, task.context.seed(), boosting);
  const auto loss = [&](std::span<const float> logits) {
    // The end is unknown, so this only approaches the half-way mark.
    task.progress(0.5 * booster.trees() / (booster.trees() + 150));
    return MeanLossAtLogits(logits, held_out.labels, task.shift);
  };
  return booster.ToForest(booster.GrowUntilNoGain(loss, patience));
}

Forest Grow(const Examples& train, int trees, const LearningTask& task) {
  Booster booster(train.features, train.labels, nullptr, task.context.seed(), BoostingFor(task));
  while (booster.trees() < trees) {
    booster.AddTree();
    task.progress(0.65 + 0.35 * booster.trees() / trees);
  }
  return booster.ToForest(trees);
}

// Starts from the model's present weights, so a series of strengths is quick.
void FitSplines(const SparseRows& design, const Labels& labels, double strength,
                const LearningTask& task, SplineModel& model) {
  std::vector<double> weights = model.weights();
  SolveLinear(design, labels, model.Penalty(), strength, weights, task.context,
              {task.churner_weight});
  model.SetWeights(std::move(weights), design);
}

// Weakens the penalty for as long as that helps the held-out rows. Returns the best model, and the
// strength of its penalty.
std::pair<SplineModel, double> TuneSplines(const Examples& train, const Examples& held_out,
                                           const LearningTask& task) {
  SplineModel model(train.features);
  const SparseRows design = model.Design(train.features);
  std::pair best(model, 0.0);
  double best_loss = kInfinity;
  for (const double strength : {100.0, 20.0, 4.0, 1.0, 0.2}) {
    FitSplines(design, train.labels, strength, task, model);
    const double loss =
        MeanLossAtLogits<double>(model.Logits(held_out.features), held_out.labels, task.shift);
    if (loss >= best_loss) break;
    best_loss = loss;
    best = {model, strength};
  }
  return best;
}

// The first half, quarter and so on of the rows in a random order, smallest first, as long as that
// holds many of each class.
std::vector<RowList> GrowingSamples(const LearningTask& task) {
  constexpr size_t kFewestRows = 30'000;
  constexpr size_t kFewestOfAClass = 5'000;
  const Labels labels = Take(task.dataset.outcome.labels, task.split.train);
  const size_t churners = std::ranges::count(labels, 1);
  const size_t most_parts = std::min(
      labels.size() / kFewestRows, std::min(churners, labels.size() - churners) / kFewestOfAClass);
  std::vector<RowList> samples;
  RowList shuffled = task.split.train;
  Shuffle(shuffled, {task.context.seed(), Purpose::kUndersampling});
  // It takes two samples to see a slope.
  for (size_t parts = std::bit_floor(most_parts); most_parts >= 4 && parts > 1; parts /= 2) {
    std::ranges::sort(
        samples.emplace_back(shuffled.data(), shuffled.data() + labels.size() / parts));
  }
  return samples;
}

FittedClassifier FitTrees(const LearningTask& task, bool with_splines) {
  const RowList rows = task.Rows();
  auto stack = std::make_unique<Stack>(FeatureEncoder(task.dataset.table, rows));
  const auto learn = [&](const RowList& some) {
    return Examples{
        stack->encoder.LearnManyLevels(task.dataset.table, some, task.dataset.outcome.labels,
                                       task.dataset.customers.groups),
        Take(task.dataset.outcome.labels, some)};
  };

  // Where twice the rows add less AUC than this, all further rows add about as much again.
  constexpr double kFlatGain = 0.0008;
  std::vector<RowList> samples = GrowingSamples(task);
  samples.push_back(task.split.train);
  Examples train;
  Examples held_out{{}, Take(task.dataset.outcome.labels, task.split.held_out)};
  std::vector<double> logits;
  double auc = 0;
  for (const RowList& sample : samples) {
    train = learn(sample);
    held_out.features = stack->encoder.Encode(task.dataset.table, task.split.held_out);
    stack->forest = GrowUntilNoGain(train, held_out, task);
    logits = stack->forest.Logits(held_out.features);
    if (&sample == &samples.back()) break;
    const double before = std::exchange(auc, Auc(logits, held_out.labels));
    if (auc - before < kFlatGain) break;
  }
  const bool is_flat = train.labels.size() < task.split.train.size();
  double strength = 0;
  if (with_splines) {
    constexpr MixPrior kPrior{.centre = 0.5, .pull = 4};
    auto [splines, best_strength] = TuneSplines(train, held_out, task);
    const std::vector<double> spline_logits = splines.Logits(held_out.features);
    stack->spline_weight =
        ChooseMixWeight(logits, spline_logits, held_out.labels, task.shift, kPrior);
    logits = Mix(std::move(logits), spline_logits, stack->spline_weight);
    if (stack->spline_weight > 0) stack->splines = std::move(splines);
    strength = best_strength;
  }
  if (is_flat || !task.Refits()) return {std::move(stack), std::move(logits)};

  train = learn(rows);
  if (stack->splines) {
    FitSplines(stack->splines->Design(train.features), train.labels, strength, task,
               *stack->splines);
  }
  stack->forest = Grow(train, static_cast<int>(stack->forest.roots.size()), task);
  return {std::move(stack), std::move(logits)};
}

}  // namespace

// The held-out rows choose the number of trees, the splines' penalty and the mix.
FittedClassifier FitStack(const LearningTask& task) {
  return FitTrees(task, /*with_splines=*/true);
}
FittedClassifier FitTreesAlone(const LearningTask& task) {
  return FitTrees(task, /*with_splines=*/false);
}

}  // namespace churnlab

#include "learn/stack.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "learn/booster.h"
#include "learn/spline_model.h"
#include "metrics/logistic.h"

namespace churnlab {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::vector<double> Mix(std::vector<double> trees, const std::vector<double>& splines,
                        double weight) {
  for (size_t i = 0; i < trees.size(); ++i) trees[i] = std::lerp(trees[i], splines[i], weight);
  return trees;
}

struct Stack final : Classifier {
  explicit Stack(FeatureEncoder features) : encoder(std::move(features)) {}

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    const FeatureMatrix features = encoder.Encode(table, rows);
    if (!splines) return forest.Logits(features);
    return Mix(forest.Logits(features), splines->Logits(features), spline_weight);
  }

  void Save(ModelWriter out) const override {
    encoder.Save(out.Child("encoder"));
    forest.Save(out.Child("forest"));
    if (!splines) return;
    splines->Save(out.Child("splines"));
    out.Put("spline_weight", spline_weight);
  }

  FeatureEncoder encoder;
  Forest forest;
  std::optional<SplineModel> splines;
  double spline_weight = 0;
};

struct Examples {
  FeatureMatrix features;
  Labels labels;

  [[nodiscard]] double Loss(const std::vector<double>& logits) const {
    return MeanLossAtLogits<double>(logits, labels);
  }
};

// Grows trees until the held-out loss stops falling, and keeps those up to its lowest point.
Forest GrowUntilNoGain(const Examples& train, const Examples& held_out, const LearningTask& task) {
  constexpr int kMostTrees = 2000;
  constexpr int kPatience = 50;
  Booster booster(train.features, train.labels, &held_out.features, task.context.seed());
  double best_loss = kInfinity;
  int best_count = 0;
  while (booster.trees() < std::min(kMostTrees, best_count + kPatience)) {
    booster.AddTree();
    // The end is unknown, so this only approaches the half-way mark.
    task.progress(0.5 * booster.trees() / (booster.trees() + 150));
    // Gains too small to matter would otherwise go on for ever on a separable table.
    if (const double loss = MeanLossAtLogits(booster.WatchedLogits(), held_out.labels);
        loss < best_loss - 1e-5) {
      best_loss = loss;
      best_count = booster.trees();
    }
  }
  return booster.ToForest(best_count);
}

Forest Grow(const Examples& train, int trees, const LearningTask& task) {
  Booster booster(train.features, train.labels, nullptr, task.context.seed());
  while (booster.trees() < trees) {
    booster.AddTree();
    task.progress(0.65 + 0.35 * booster.trees() / trees);
  }
  return booster.ToForest(trees);
}

struct TunedSplines {
  SplineModel model;
  double strength;
};

// Weakens the penalty for as long as that helps the held-out rows.
TunedSplines TuneSplines(const Examples& train, const Examples& held_out, const Context& context) {
  SplineModel model(train.features);
  const SparseRows design = model.Design(train.features);
  TunedSplines best{model, 0};
  double best_loss = kInfinity;
  for (const double strength : {100.0, 20.0, 4.0, 1.0, 0.2}) {
    model.Fit(design, train.labels, strength, context);
    const double loss = held_out.Loss(model.Logits(held_out.features));
    if (loss >= best_loss) break;
    best_loss = loss;
    best = {model, strength};
  }
  return best;
}

// A slight pull towards an even mix decides where the held-out rows are too few to.
double ChooseWeight(const std::vector<double>& trees, const std::vector<double>& splines,
                    const Examples& held_out) {
  constexpr int kSteps = 20;
  constexpr double kPull = 4;
  double best = 0;
  double best_loss = kInfinity;
  for (int step = 0; step <= kSteps; ++step) {
    const double weight = 1.0 * step / kSteps;
    const double loss = held_out.Loss(Mix(trees, splines, weight)) +
                        kPull * std::pow(weight - 0.5, 2) / static_cast<double>(trees.size());
    if (loss < best_loss) std::tie(best_loss, best) = std::pair(loss, weight);
  }
  return best;
}

FittedClassifier Fit(const LearningTask& task, bool with_splines) {
  const RowList rows = task.Rows();
  auto stack = std::make_unique<Stack>(FeatureEncoder(task.table, rows));
  const auto examples = [&](const RowList& some) {
    return Examples{stack->encoder.Encode(task.table, some), Take(task.labels, some)};
  };

  Examples train = examples(task.split.train);
  const Examples held_out = examples(task.split.held_out);
  const Forest trial = GrowUntilNoGain(train, held_out, task);
  std::vector<double> logits = trial.Logits(held_out.features);
  std::optional<TunedSplines> tuned;
  if (with_splines) {
    tuned = TuneSplines(train, held_out, task.context);
    const std::vector<double> spline_logits = tuned->model.Logits(held_out.features);
    stack->spline_weight = ChooseWeight(logits, spline_logits, held_out);
    logits = Mix(std::move(logits), spline_logits, stack->spline_weight);
  }

  train = examples(rows);
  if (tuned && stack->spline_weight > 0) {
    tuned->model.Fit(tuned->model.Design(train.features), train.labels, tuned->strength,
                     task.context);
    stack->splines = std::move(tuned->model);
  }
  stack->forest = Grow(train, static_cast<int>(trial.roots.size()), task);
  return {std::move(stack), std::move(logits)};
}

}  // namespace

FittedClassifier FitStack(const LearningTask& task) { return Fit(task, /*with_splines=*/true); }
FittedClassifier FitTreesAlone(const LearningTask& task) {
  return Fit(task, /*with_splines=*/false);
}

std::unique_ptr<Classifier> LoadStack(const ModelReader& in, const Schema& schema) {
  auto stack = std::make_unique<Stack>(FeatureEncoder(in.Child("encoder"), schema));
  const std::vector<int> levels = stack->encoder.Levels();
  stack->forest = Forest::Load(in.Child("forest"), levels);
  if (in.Has("splines")) {
    stack->splines.emplace(in.Child("splines"), levels);
    stack->spline_weight = in.Get<double>("spline_weight");
  }
  return stack;
}

}  // namespace churnlab

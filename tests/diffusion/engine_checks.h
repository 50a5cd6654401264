#pragma once

// What every engine must do. Free of GoogleTest, so that it also runs on a bare GPU machine.
// A check throws std::runtime_error at its first failure.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include "diffusion/engine_fixtures.h"
#include "math/diffusion/draws.h"
#include "math/diffusion/reference/reference_engine.h"
#include "math/diffusion/schedule.h"

namespace churnlab::diffusion::checks {

struct Subject {
  std::function<std::unique_ptr<Engine>(const Network&)> make;
};

// Of errors relative to the reference. A float sinusoid of an angle near 1,000 is off by 1e-4.
inline constexpr double kTolerance = 5e-4;

inline void Require(bool holds, const std::string& claim) {
  if (!holds) throw std::runtime_error("It is not so that " + claim);
}

inline void RequireAtMost(double value, double limit, const std::string& what) {
  if (value <= limit) return;
  std::ostringstream message;
  message << what << " is " << value << ", above " << limit;
  throw std::runtime_error(message.str());
}

// The engine under test and the reference, with the same weights.
struct Pair {
  Pair(const Subject& subject, Network shape)
      : network(std::move(shape)),
        actual(subject.make(network)),
        expected(MakeReferenceEngine(network)) {
    SetWeights(network.InitialWeights(1));
  }

  void SetWeights(const std::vector<float>& weights) const {
    actual->SetWeights(weights);
    expected->SetWeights(weights);
  }

  void CompareLoss(const TrainingRows& rows, const Batch& batch) const {
    RequireAtMost(std::abs(actual->Loss(rows, batch) / expected->Loss(rows, batch) - 1),
                  kTolerance / 5, "The error of the loss");
  }

  // Layer by layer, or one with large values would hide the others.
  void CompareLayers(const std::vector<float>& found, const std::vector<float>& wanted,
                     const std::string& what) const {
    for (const Layer& layer : AllLayers(network)) {
      const std::string where = " of " + what + " in the layer at " + std::to_string(layer.offset);
      RequireAtMost(RelativeError(found, wanted, layer.offset, layer.bias_offset()), kTolerance,
                    "The weights' error" + where);
      RequireAtMost(RelativeError(found, wanted, layer.bias_offset(), layer.end()), kTolerance,
                    "The biases' error" + where);
    }
  }

  void CompareGradient(const TrainingRows& rows, const Batch& batch) const {
    CompareLayers(actual->Gradient(rows, batch), expected->Gradient(rows, batch), "the gradient");
  }

  void CompareSamples(const SampleRequest& request) const {
    const Samples found = actual->Sample(request);
    const Samples wanted = expected->Sample(request);
    Require(
        found.numbers.size() == wanted.numbers.size() && found.codes.size() == wanted.codes.size(),
        "the samples have the size asked for");
    const size_t numbers = network.spec.numbers;
    const size_t categories = network.spec.levels.size();
    // The paper's first step back is the difference of two terms that are `carry` times too large.
    const double carry = SamplingLevels(network.spec.recipe, request.steps).front().carry;
    const double allowed = kTolerance + 4 * carry * std::numeric_limits<float>::epsilon();
    double strays = 0;
    for (size_t row = 0; row < request.labels.size(); ++row) {
      bool same = true;
      for (size_t i = row * categories; i < (row + 1) * categories; ++i) {
        same = same && found.codes[i] == wanted.codes[i];
      }
      for (size_t i = row * numbers; i < (row + 1) * numbers; ++i) {
        same = same && std::abs(found.numbers[i] - wanted.numbers[i]) <=
                           allowed * (1 + std::abs(wanted.numbers[i]));
      }
      strays += same ? 0 : 1;
    }
    // Rounding now and then tips a draw to the next level, and that row then takes another path.
    RequireAtMost(strays / static_cast<double>(request.labels.size()), 0.05 + 5 * kTolerance,
                  "The share of rows unlike the reference's");
  }

  Network network;
  std::unique_ptr<Engine> actual;
  std::unique_ptr<Engine> expected;
};

// No categories and no label; no numbers, and a row wider than any layer; a layer too wide for a
// GPU to multiply in one piece.
inline std::vector<Network> LopsidedNetworks(Recipe recipe) {
  return {Network({.recipe = recipe, .numbers = 1, .layers = {8}}),
          Network({.recipe = recipe, .levels = {140, 1, 2}, .labels = 3, .layers = {33}}),
          Network({.recipe = recipe, .numbers = 2, .levels = {3}, .layers = {9, 390, 5}})};
}

inline void LossAndGradientMatchTheReference(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  TrainingRows rows = RandomRows(pair.network.spec, 50);
  // Both ends of a CDF.
  rows.lower[0] = rows.upper[0] = 0;
  rows.lower[1] = rows.upper[1] = 1;
  // Fewer rows than a tile has times; then two tiles and a tail, twice.
  for (const Batch& batch :
       {Batch{.seed = 9, .step = 4, .size = 27}, Batch{.seed = 9, .step = 5, .size = 301},
        Batch{.seed = 8, .step = 6, .size = 301, .in_order = true}}) {
    pair.CompareLoss(rows, batch);
    pair.CompareGradient(rows, batch);
  }
  for (const Network& network : LopsidedNetworks(recipe)) {
    const Pair lopsided(subject, network);
    lopsided.CompareLoss(RandomRows(network.spec, 50), {.size = 130});
    lopsided.CompareGradient(RandomRows(network.spec, 50), {.size = 130});
  }
}

// Probabilities underflow a float, and at the first time no noise is left to pad them.
inline void OverconfidenceLeavesTheGradientFinite(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  std::vector<float> weights = pair.network.InitialWeights(1);
  weights[pair.network.trunk.back().end() - 1] = 200;
  pair.SetWeights(weights);
  Batch batch{.size = 128};
  while (BatchTime(batch, 0) >= 1.0 / kPaperTimeSteps) ++batch.step;
  const TrainingRows rows = RandomRows(pair.network.spec, 50);
  const auto finite = [](double x) { return std::isfinite(x); };
  Require(finite(pair.actual->Loss(rows, batch)), "the loss is finite");
  Require(std::ranges::all_of(pair.actual->Gradient(rows, batch), finite),
          "the gradient is finite");
}

// Every setting changes from step to step, so that one kept from an earlier step shows.
inline void OptimiserStepsMatchTheReference(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  const std::array tables = {RandomRows(pair.network.spec, 50), RandomRows(pair.network.spec, 9)};
  const auto movement = [&](Engine& engine) {
    const std::vector<float> start = engine.Weights();
    for (uint32_t step = 0; step < 5; ++step) {
      const auto more = static_cast<float>(step + 1);
      // A large epsilon, or gradients near 0 would turn their rounding into whole steps.
      engine.Train(tables.at(step % 2),
                   {.seed = 2 + step, .step = step, .size = step < 4 ? 140U : 60U},
                   {.count = static_cast<int>(step + 1),
                    .rate = 0.001F * more,
                    .beta1 = 0.9F - 0.05F * more,
                    .beta2 = 1 - 0.02F * more,
                    .epsilon = 1e-3F * more,
                    .weight_decay = 0.1F * more});
      // As when watching for overfitting. It must leave training undisturbed.
      Require(engine.Loss(tables[1], {.size = 20, .in_order = true}) > 0, "the loss is positive");
    }
    std::vector<float> moved = engine.Weights();
    for (size_t i = 0; i < moved.size(); ++i) moved[i] -= start[i];
    return moved;
  };
  pair.CompareLayers(movement(*pair.actual), movement(*pair.expected), "the movement");
}

// One cell at a time changes in place, in a table smaller than the batch and in a far larger one.
inline void ChangedRowsAreSeen(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  const Batch batch{.seed = 4, .size = 12};
  for (const size_t count : {5, 400}) {
    TrainingRows rows = RandomRows(pair.network.spec, count);
    const auto require_fresh = [&](const std::string& change) {
      const auto fresh = subject.make(pair.network);
      fresh->SetWeights(pair.actual->Weights());
      Require(pair.actual->Loss(rows, batch) == fresh->Loss(rows, batch) &&
                  pair.actual->Gradient(rows, batch) == fresh->Gradient(rows, batch),
              "a used engine agrees with a new one after a change of " + change);
    };
    require_fresh("table");
    const size_t row = BatchRow(batch, batch.size - 1, count);
    const size_t cell = 3 * row + 2;
    rows.lower[cell] /= 2;
    require_fresh("lower end");
    rows.upper[cell] = 1;
    require_fresh("upper end");
    rows.codes[cell] = (rows.codes[cell] + 1) % 3;
    require_fresh("code");
    rows.labels[row] ^= 1;
    require_fresh("label");
  }
}

inline void SamplesMatchTheReference(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  const std::vector<int32_t> labels = AlternatingLabels(0, 70);
  pair.CompareSamples(
      {.seed = 5, .first_row = (uint64_t{1} << 32) - 30, .labels = labels, .steps = 12});
  pair.SetWeights(pair.network.InitialWeights(2));
  pair.CompareSamples({.seed = 6, .labels = labels, .steps = 5, .crowding = 1.25});
  for (const Network& network : LopsidedNetworks(recipe)) {
    Pair(subject, network).CompareSamples({.labels = std::vector<int32_t>(70), .steps = 3});
  }
  Require(pair.actual->Sample({.labels = {}, .steps = 3}).codes.empty(), "no labels give no rows");
}

inline void GivenLevelsAndHintsMatchTheReference(const Subject& subject, Recipe recipe) {
  if (recipe != Recipe::kDiffusion) return;
  const Pair pair(subject, Network({.numbers = 2,
                                    .levels = {3, 4, 2, 5},
                                    .labels = 2,
                                    .layers = {16},
                                    .given = 1,
                                    .hints = 1}));
  TrainingRows rows = RandomRows(pair.network.spec, 50);
  // Numbers that mean nothing.
  std::fill_n(rows.lower.begin(), 30, 0.0F);
  std::fill_n(rows.upper.begin(), 30, 1.0F);
  pair.CompareLoss(rows, {.size = 200});
  pair.CompareGradient(rows, {.size = 200});
  const std::vector<int32_t> labels = AlternatingLabels(0, 70);
  std::vector<int32_t> given;
  for (int32_t row = 0; row < 70; ++row)
    given.insert(given.end(), {row % 3, row % 5 - 1, kMasked, row % 6 - 1});
  const SampleRequest request{.first_row = 100, .labels = labels, .steps = 6, .given = given};
  pair.CompareSamples(request);
  const std::vector<int32_t> codes = pair.actual->Sample(request).codes;
  for (size_t i = 0; i < given.size(); ++i) {
    Require(given[i] == kMasked && i % 4 != 3 ? codes[i] >= 0 : codes[i] == given[i],
            "given levels stay, and all others but hints are drawn");
  }
}

inline void RowsDoNotDependOnTheRequest(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  // Across a boundary of any block size that is a power of two.
  constexpr uint64_t kFirst = (uint64_t{1} << 20) - 100;
  const auto sample = [&](size_t skipped, size_t count) {
    return pair.actual->Sample(
        {.first_row = kFirst + skipped, .labels = AlternatingLabels(skipped, count), .steps = 3});
  };
  const Samples all = sample(0, 150);
  for (const auto& [skipped, count] : {std::pair{37, 100}, std::pair{149, 1}}) {
    const Samples part = sample(skipped, count);
    Require(
        std::ranges::equal(part.numbers, std::span(all.numbers).subspan(3 * skipped, 3 * count)) &&
            std::ranges::equal(part.codes, std::span(all.codes).subspan(3 * skipped, 3 * count)),
        "rows sampled apart have the same bits as rows sampled together");
  }
}

inline void SamplingStopsWhenAsked(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  const std::vector<int32_t> labels = AlternatingLabels(0, 100);
  int calls = 0;
  static_cast<void>(
      pair.actual->Sample({.labels = labels, .steps = 50, .stop = [&] { return ++calls >= 3; }}));
  Require(calls == 3, "sampling ends at the first request to stop");
  pair.CompareSamples({.labels = labels, .steps = 2});
}

inline void TrainingRepeatsToTheBit(const Subject& subject, Recipe recipe) {
  const auto trained = [&] {
    const Pair pair(subject, SmallNetwork(recipe));
    const TrainingRows rows = RandomRows(pair.network.spec, 50);
    for (uint32_t step = 0; step < 3; ++step) {
      pair.actual->Train(rows, {.step = step, .size = 140}, {});
    }
    return pair.actual->Weights();
  };
  const std::vector<float> first = trained();
  Require(trained() == first, "two runs give the same weights");
}

// In this table the label gives both the category and the sign of the number.
inline void LearnsATableThatAnotherEngineSamples(const Subject& subject, Recipe recipe) {
  const Pair pair(
      subject,
      Network({.recipe = recipe, .numbers = 1, .levels = {3}, .labels = 2, .layers = {16}}));
  const TrainingRows rows{
      .lower = {0.05F, 0.75F}, .upper = {0.25F, 0.95F}, .codes = {2, 0}, .labels = {0, 1}};
  constexpr int kSteps = 150;
  for (int step = 0; step < kSteps; ++step) {
    pair.actual->Train(
        rows, {.step = static_cast<uint32_t>(step), .size = 24},
        {.count = step + 1, .rate = 0.01F * static_cast<float>(kSteps - step) / kSteps});
  }
  const std::vector<int32_t> labels = AlternatingLabels(0, 80);
  const SampleRequest request{.seed = 1, .labels = labels, .steps = 16};
  const Samples samples = pair.actual->Sample(request);
  double wrong = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    const float side = labels[row] == 1 ? samples.numbers[row] : -samples.numbers[row];
    wrong += samples.codes[row] == rows.codes[labels[row]] && side > 0 ? 0 : 1;
  }
  // An engine that learnt nothing would get five in six wrong.
  RequireAtMost(wrong / static_cast<double>(labels.size()), 0.25, "The share of impossible rows");
  pair.expected->SetWeights(pair.actual->Weights());
  pair.CompareSamples(request);
}

inline void SamplesWhatAnotherEngineTrained(const Subject& subject, Recipe recipe) {
  const Pair pair(subject, SmallNetwork(recipe));
  const TrainingRows rows = RandomRows(pair.network.spec, 50);
  for (int step = 0; step < 5; ++step) {
    pair.expected->Train(rows, {.size = 20}, {.count = step + 1, .rate = 0.01F});
  }
  pair.actual->SetWeights(pair.expected->Weights());
  Require(pair.actual->Weights() == pair.expected->Weights(), "weights come back as they were set");
  pair.CompareSamples({.labels = AlternatingLabels(0, 70), .steps = 5});
}

struct Check {
  const char* name;
  void (*run)(const Subject&, Recipe);
};

inline constexpr std::array kChecks = {
    Check{"LossAndGradientMatchTheReference", LossAndGradientMatchTheReference},
    Check{"OverconfidenceLeavesTheGradientFinite", OverconfidenceLeavesTheGradientFinite},
    Check{"OptimiserStepsMatchTheReference", OptimiserStepsMatchTheReference},
    Check{"ChangedRowsAreSeen", ChangedRowsAreSeen},
    Check{"SamplesMatchTheReference", SamplesMatchTheReference},
    Check{"GivenLevelsAndHintsMatchTheReference", GivenLevelsAndHintsMatchTheReference},
    Check{"RowsDoNotDependOnTheRequest", RowsDoNotDependOnTheRequest},
    Check{"SamplingStopsWhenAsked", SamplingStopsWhenAsked},
    Check{"TrainingRepeatsToTheBit", TrainingRepeatsToTheBit},
    Check{"LearnsATableThatAnotherEngineSamples", LearnsATableThatAnotherEngineSamples},
    Check{"SamplesWhatAnotherEngineTrained", SamplesWhatAnotherEngineTrained},
};

}  // namespace churnlab::diffusion::checks

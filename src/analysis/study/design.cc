#include "analysis/study/design.h"

#include <algorithm>

#include "analysis/study/verdict.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "models/bayes/learning/settings.h"

namespace churnlab {
namespace {

template <typename T>
std::vector<T> WithoutRepeats(const std::vector<T>& items) {
  std::vector<T> kept;
  for (const T& item : items) {
    if (std::ranges::count(kept, item) == 0) kept.push_back(item);
  }
  return kept;
}

StudyOptions Defaults(const StudyOptions& given) {
  if (!given.paper)
    return {false, {"diffusion", "smote"}, StrategyNames(), {"xgboost", "logistic"}, {1, 10}, 3};
  return {true,
          {"tabddpm", "smote", "ctabgan"},
          {"fake", "fake-positive", "fake-positive-balanced", "merged-balanced", "real-plus-hard"},
          {StrongClassifier(given.factories), "weak"},
          {1, 10, 30, 50, 70, 100},
          1};
}

}  // namespace

std::string StrongClassifier(const ClassifierFactories& factories) {
  return factories.contains("catboost") ? "catboost" : "xgboost";
}

StudyOptions ResolveStudy(StudyOptions options) {
  constexpr int kMostRepeats = 100;
  const StudyOptions usual = Defaults(options);
  const auto or_usual = [](const auto& given, const auto& otherwise) {
    return WithoutRepeats(given.empty() ? otherwise : given);
  };
  options.generators = or_usual(options.generators, usual.generators);
  for (const std::string& name : options.generators) {
    RequireChoice("generators", name, GeneratorNames());
    options.generator.generator = name;
    CheckGeneratorOptions(options.generator);
  }
  options.strategies = or_usual(options.strategies, usual.strategies);
  options.strategies.insert(options.strategies.begin(), "real");
  options.strategies = WithoutRepeats(options.strategies);
  for (const std::string& name : options.strategies) FindStrategy(name, "strategies");
  std::vector<std::string> classifiers;
  for (const std::string& name : or_usual(options.classifiers, usual.classifiers)) {
    if (name == "weak") {
      classifiers.insert(classifiers.end(), kWeakClassifiers.begin(), kWeakClassifiers.end());
    } else {
      if (!options.factories.contains(name)) CheckClassifier("classifiers", name);
      classifiers.push_back(name);
    }
  }
  options.classifiers = WithoutRepeats(classifiers);
  for (const std::string& name : ClassifierNames()) {
    if (options.factories.contains(name))
      Fail("{} is one of churnlab's classifiers. Give yours another name.", Quote(name));
  }
  std::erase_if(options.factories, [&](const auto& factory) {
    return std::ranges::count(classifiers, factory.first) == 0;
  });
  options.scales = or_usual(options.scales, usual.scales);
  std::ranges::sort(options.scales);
  CheckScale("scales", options.scales.front(), 0);
  if (options.repeats == 0) options.repeats = usual.repeats;
  if (options.repeats < 1 || options.repeats > kMostRepeats)
    Fail("[[repeats]] must be from 1 to {}.", kMostRepeats);
  if (options.train_rows < 0) Fail("[[train-rows]] must be at least 1.");
  ResolveSettings(options.network, /*has_target=*/true);
  return options;
}

std::vector<Trial> TrialsOf(const StudyOptions& options) {
  std::vector<Trial> trials;
  for (const std::string& classifier : options.classifiers) {
    for (const std::string& generator : options.generators) {
      for (Trial& trial : ListTrials(generator, options.strategies, options.scales, classifier))
        trials.push_back(std::move(trial));
    }
  }
  return WithoutRepeats(trials);
}

void CheckScale(std::string_view option, int scale, size_t cells) {
  if (scale < 1) Fail("{} must be at least 1.", Spell(option));
  if (cells * scale <= kMaxTrainingCells) return;
  Fail(
      "At {} the synthetic rows would pass the limit of {} cells in a training table. Use {} or "
      "less.",
      Spell(option, std::to_string(scale)), Grouped(kMaxTrainingCells),
      std::max<size_t>(kMaxTrainingCells / cells, 1));
}

}  // namespace churnlab

#pragma once

#include <map>
#include <optional>

#include "analysis/study/checkpoints.h"
#include "analysis/study/strategies.h"
#include "models/learn/candidate.h"

namespace churnlab {

// Runs trials on one fold, and keeps their results. It holds one fitted generator at a time, so ask
// for all of a generator's trials before the next one's.
class Workbench {
 public:
  enum class Phase { kGenerator, kDrawing, kClassifiers };

  struct Settings {
    GeneratorOptions generator;
    NetworkOptions network;
    // The scales at which `auto` tries the other strategies.
    std::vector<int> scales;
    // The threads that a generator may train and draw on.
    int threads;
    std::function<void(Phase, double)> progress = [](Phase, double) {};
    Checkpoints* checkpoints = nullptr;
    ClassifierFactories factories{};
  };

  // The `tested` rows are only ever scored.
  Workbench(TrainingFold fold, RowList tested, Settings settings, const Context& context);

  // Takes a model that was trained on the same fold elsewhere.
  void Adopt(const Trial& trial, Candidate candidate);
  // Takes synthetic rows from a generator that has not seen the tested rows, and fits none itself.
  void Borrow(RowDrawer drawer) { pool_.emplace(fold_).borrowed = std::move(drawer); }
  // Fits the trials that it lacks, and the parts of a `blend` or an `auto`. They must share one
  // generator, or have none. Without `keep_classifiers` only their logits are kept.
  void Run(const std::vector<Trial>& trials, bool keep_classifiers);

  [[nodiscard]] const Candidate& Get(const Trial& trial) const { return candidates_.at(trial); }
  [[nodiscard]] const TrainingFold& fold() const { return fold_; }
  [[nodiscard]] const RowList& tested() const { return tested_; }
  // The rows of the generator that was used last. Throws if none has been.
  [[nodiscard]] const Pool& pool() const { return pool_.value(); }
  // How many trials came from checkpoints.
  [[nodiscard]] size_t resumed() const { return resumed_; }

 private:
  [[nodiscard]] std::vector<Trial> PartsOf(const Trial& trial) const;
  // Adds the trial after its parts, unless it is there.
  void Expand(const Trial& trial, std::vector<Trial>& order) const;
  [[nodiscard]] GeneratorOptions OptionsFor(const std::string& generator) const;
  [[nodiscard]] std::string KeyFor(const Trial& trial) const;
  [[nodiscard]] FittedClassifier FitNamed(const std::string& name, const LearningTask& task) const;
  bool Resume(const Trial& trial);
  void FitGeneratorFor(const std::string& name);
  void FillPool(const std::vector<Trial>& trials);
  void FitAll(std::vector<Trial> trials, bool keep_classifiers);
  [[nodiscard]] Candidate Fit(const Trial& trial,
                              const std::function<void(double)>& progress) const;
  [[nodiscard]] Candidate Combine(const Trial& trial) const;

  TrainingFold fold_;
  RowList tested_;
  Settings settings_;
  const Context& context_;
  std::string key_;
  std::optional<Pool> pool_;
  std::map<Trial, Candidate> candidates_;
  size_t resumed_ = 0;
};

}  // namespace churnlab

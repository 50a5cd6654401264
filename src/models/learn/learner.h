#pragma once

#include <functional>

#include "data/dataset/dataset.h"
#include "models/predict/classifier.h"

namespace churnlab {

// All that a classifier may learn from. Other rows of the dataset are not its to read.
struct LearningTask {
  const Dataset& dataset;
  // Settings are chosen by fitting on `train` and scoring `held_out`.
  Split split;
  const Context& context;
  // Called with the share of the work done so far.
  std::function<void(double)> progress;
  NetworkOptions network{};

  // The rows of the final fit, if they are not both sides of the split.
  RowList final_rows{};
  // What a churner's row counts for; a stayer's counts for 1.
  double churner_weight = 1;
  // The log-odds to add to move from the weighted training churn rate to the real one.
  double shift = 0;

  // The rows of the final fit.
  [[nodiscard]] RowList Rows() const;
  // False if the fit on `split.train` is the final one.
  [[nodiscard]] bool Refits() const { return final_rows != split.train; }
};

struct FittedClassifier {
  std::unique_ptr<Classifier> classifier;
  // For the split's held-out rows, from a fit that did not include them: what calibration needs.
  std::vector<double> held_out_logits;
};

// Fits on `split.train` to score the held-out rows, and again on Rows() if the task refits. For a
// classifier with no setting to choose. `fit` takes the rows and the share of the work done before.
FittedClassifier FitTwice(
    const LearningTask& task,
    const std::function<std::unique_ptr<Classifier>(const RowList&, double)>& fit);

// Each is listed by name in learner.cc, and that name in predict/classifier.cc for loading.
using Learner = FittedClassifier(const LearningTask& task);
Learner FitStack, FitTreesAlone, FitTree, FitSvm, FitLogistic, FitBlanket, FitTan, FitNaiveBayes;

std::vector<std::string> ClassifierNames();
// Refuses an unknown name, which was given to `option`.
void CheckClassifier(std::string_view option, const std::string& name);
bool IsNetworkClassifier(const std::string& name);
FittedClassifier FitClassifier(const std::string& name, const LearningTask& task);

}  // namespace churnlab

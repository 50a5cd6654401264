#pragma once

#include <memory>

#include "churnlab/results.h"
#include "math/metrics/calibration.h"
#include "models/learn/fold.h"
#include "models/learn/learner.h"

namespace churnlab {

// A model fitted on one fold, with its calibration and its logits before calibration.
struct Candidate {
  // Null once only its logits are needed.
  std::shared_ptr<const Classifier> classifier;
  Calibration calibration;
  // By row of the fold's `inner.held_out`, from a fit without them; and by tested row.
  std::vector<double> inner_logits;
  std::vector<double> tested_logits;
  std::string strategy;
  // By row of the fold's `inner.train`.
  std::vector<double> trained_logits{};
};

// Calibrates a classifier that was fitted for the fold, and scores the `tested` rows with it.
// `shift` is as in LearningTask.
Candidate MakeCandidate(const TrainingFold& fold, FittedClassifier fitted, double shift,
                        std::string strategy, const RowList& tested, const Context& context);

// The task of learning from the fold's own rows. If `weighted`, the two classes count alike.
LearningTask RealRowsTask(const TrainingFold& fold, bool weighted, const NetworkOptions& network,
                          const Context& context, std::function<void(double)> progress);

// Mixes the models of real and of synthetic rows, by a weight that the inner held-out rows choose.
Candidate BlendCandidates(const TrainingFold& fold, const Candidate& real, const Candidate& fake);

// The first, unless another clearly beats its AUC on the fold's inner held-out rows.
const Candidate& ChooseCandidate(const TrainingFold& fold,
                                 const std::vector<const Candidate*>& candidates,
                                 const Context& context);

// Whether an AUC gain, its interval adjusted for all that was tried, is sure and worth having.
// `rarer_class` counts the rows of the smaller class that it was measured on.
bool IsClearGain(const Estimate& gain, size_t rarer_class);

}  // namespace churnlab

#pragma once

#include "learn/classifier.h"

// Linear models of standardised numbers and one-hot categories. A blank has a weight of its own.
namespace churnlab {

// With an L2 penalty at C = 10.
FittedClassifier FitLogistic(const LearningTask& task);
// The squared hinge at C = 1. Platt's line, fitted on the same rows, makes its margins logits.
FittedClassifier FitSvm(const LearningTask& task);
std::unique_ptr<Classifier> LoadLinear(const ModelReader& in, const Schema& schema);

}  // namespace churnlab

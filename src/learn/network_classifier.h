#pragma once

#include "learn/classifier.h"

// Classifiers that learn a Bayesian network, and predict from the target's blanket alone.
namespace churnlab {

// With the structure that the task's network options name.
FittedClassifier FitBlanket(const LearningTask& task);
FittedClassifier FitTan(const LearningTask& task);
FittedClassifier FitNaiveBayes(const LearningTask& task);
std::unique_ptr<Classifier> LoadNetworkClassifier(const ModelReader& in, const Schema& schema);

}  // namespace churnlab

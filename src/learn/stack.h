#pragma once

#include "learn/classifier.h"

namespace churnlab {

// Boosted trees and a spline model, their logits mixed by a weight that held-out rows choose.
FittedClassifier FitStack(const LearningTask& task);
FittedClassifier FitTreesAlone(const LearningTask& task);
std::unique_ptr<Classifier> LoadStack(const ModelReader& in, const Schema& schema);

}  // namespace churnlab

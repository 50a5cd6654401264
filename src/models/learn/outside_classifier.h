#pragma once

#include "models/learn/learner.h"

namespace churnlab {

// Fits a caller's own classifier, such as one from Python. It cannot explain or be saved.
FittedClassifier FitOutside(const std::string& name, const ClassifierFactory& factory,
                            const LearningTask& task);

}  // namespace churnlab

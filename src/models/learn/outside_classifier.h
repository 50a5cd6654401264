#pragma once

#include "models/learn/learner.h"

namespace churnlab {

// The result only scores: it can neither explain nor be saved.
FittedClassifier FitOutside(const std::string& name, const ClassifierFactory& factory,
                            const LearningTask& task);

}  // namespace churnlab

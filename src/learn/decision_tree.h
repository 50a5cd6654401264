#pragma once

#include "learn/classifier.h"

namespace churnlab {

// One CART tree (Breiman et al., 1984) by Gini impurity, of depth 8 with at least 20 rows a leaf. A
// category is split one level against the rest. It is saved as a Stack.
FittedClassifier FitTree(const LearningTask& task);

}  // namespace churnlab

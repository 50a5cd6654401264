#pragma once

#include "models/predict/linear_classifier.h"
#include "models/predict/sql/cells.h"
#include "models/predict/stack.h"

// Each kind of classifier's logit, in SQL.
namespace churnlab {

struct Network;

Sql LogitOf(const Stack& stack, SqlCells& cells);
Sql LogitOf(const LinearClassifier& linear, SqlCells& cells);
// Without the classifier's offset.
Sql LogitOf(const Network& network, SqlCells& cells);

}  // namespace churnlab

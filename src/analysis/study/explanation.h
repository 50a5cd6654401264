#pragma once

#include "analysis/study/workbench.h"

namespace churnlab {

// Compares the SHAP values of `xgboost` trained on the bench's real rows, and on as many of the
// generator's. The bench's tested rows must include a churner.
ModelComparison CompareModels(Workbench& bench, const std::string& generator,
                              const Context& context);

}  // namespace churnlab

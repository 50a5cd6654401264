#pragma once

#include "analysis/study/workbench.h"

namespace churnlab {

// Explains `xgboost` trained on the bench's real rows, and on as many of the generator's. The bench
// must be tested on at least one churner.
ModelComparison CompareModels(Workbench& bench, const std::string& generator,
                              const Context& context);

}  // namespace churnlab

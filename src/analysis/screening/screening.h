#pragma once

#include "data/dataset/dataset.h"

namespace churnlab {

enum class TargetNeed {
  // Guess it, and refuse a table without one.
  kRequired,
  // Guess it, and warn if there is none.
  kWanted,
  // Use only one that was named. It may have any number of values.
  kOnlyIfNamed,
};

// Decides which columns and rows to distrust. Each guess goes to the context with its evidence and
// the option that overrules it.
Dataset Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context);

}  // namespace churnlab

#pragma once

#include "analysis/screening/outcome.h"

namespace churnlab {

struct TargetGuess {
  // Unset if the evidence does not settle it.
  std::optional<size_t> index;
  // With an index, it completes "..., because". Otherwise it is a whole message, with the remedy.
  std::string evidence;
  // Several columns could be it, and they differ.
  bool has_rivals = false;
};

// Whether a column of this name could be the target.
bool NamesChurn(std::string_view column_name);

// Looks among the columns that are still features.
TargetGuess GuessTarget(const Table& table, const std::vector<DistinctValues>& values,
                        std::optional<double> as_of);

}  // namespace churnlab

#pragma once

#include <string>
#include <vector>

#include "analysis/study/pool.h"

namespace churnlab {

// A way to rebuild the training set.
struct Strategy {
  // What it reads of a Pool's synthetic rows. kVerdicts reads `mixed` too.
  enum class Needs { kNone, kChurners, kMixed, kVerdicts };

  std::string_view name;
  Needs needs;
  // The pool's rows to train on in place of the `real` ones. Null if the strategy uses only real
  // rows, or combines other strategies' models. `scale` is the synthetic rows for each real one.
  RowList (*rebuild)(const Pool& pool, const RowList& real, size_t scale, uint64_t seed);

  [[nodiscard]] bool has_scale() const { return needs >= Needs::kMixed && name != "auto"; }
};

std::vector<std::string> StrategyNames();
// Refuses an unknown name, which was given to `option`.
const Strategy& FindStrategy(const std::string& name, std::string_view option = "strategy");

// Leaves out the generator and the scale where the strategy has none.
Trial MakeTrial(const std::string& generator, const std::string& strategy, int scale,
                const std::string& classifier);

// Each different trial that these make, for one generator and one classifier.
std::vector<Trial> ListTrials(const std::string& generator,
                              const std::vector<std::string>& strategies,
                              const std::vector<int>& scales, const std::string& classifier);

// The most synthetic churners that a strategy asks of this pool.
size_t ChurnersNeeded(const Pool& pool);

}  // namespace churnlab

#pragma once

#include "analysis/audit/compared.h"

namespace churnlab {

// Where rows have few patterns, a generator repeats real ones by luck. But a row that is far from
// every other customer's is repeated only by copying, so a few of those are enough to fail.
struct Verbatim {
  // Training customers with such a row among the `drawn` ones.
  size_t customers = 0;
  bool beyond_chance = false;
};

// `hashes` is by row, and equal for equal rows.
Verbatim FindVerbatim(const Compared& compared, std::span<const uint64_t> hashes, Part drawn,
                      Part control, const Context& context);

}  // namespace churnlab

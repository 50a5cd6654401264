#pragma once

#include "analysis/audit/compared.h"

namespace churnlab {

// The identifiers, personal columns and free text in which `synthetic` repeats training customers'
// values, more than other customers do, as with common first names. Warns of any repeat.
std::vector<std::string> FindRealText(const Table& train, const Table& holdout,
                                      const Table& synthetic, Context& context);

}  // namespace churnlab

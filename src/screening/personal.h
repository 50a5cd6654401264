#pragma once

#include <optional>
#include <string>

#include "table/columns.h"

namespace churnlab {

// Names, phone numbers, addresses, passwords and the like. The evidence completes "..., because".
std::optional<std::string> FindPersonal(const Column& column, const DistinctValues& values);

}  // namespace churnlab

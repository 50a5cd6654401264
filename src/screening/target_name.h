#pragma once

#include <string_view>

namespace churnlab {

// Whether a column of this name could be the target.
bool NamesChurn(std::string_view column_name);

}  // namespace churnlab

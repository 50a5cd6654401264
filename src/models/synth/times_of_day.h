#pragma once

#include <optional>

#include "churnlab/table.h"

// Tables hold a time of day, such as 13:45:20, as text. A generator learns it as a time on the
// first day of 1970, and gives it back as text.
namespace churnlab {

// Nothing unless it is free text, and every filled cell is such a time.
std::optional<Column> AsTimesOfDay(const Column& column);

// Undoes that, and leaves any other column as it is.
Column WithTimesAsText(Column column);

}  // namespace churnlab

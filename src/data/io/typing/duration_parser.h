#pragma once

#include <optional>
#include <string_view>

namespace churnlab {

// The seconds in P1DT2H30M, 26:30:00, "1 day, 2:30:00" or "2 mons 3 days". A month has 30 days and
// a year 365.25, as in PostgreSQL.
std::optional<double> ParseDuration(std::string_view text);

}  // namespace churnlab

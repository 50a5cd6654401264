#pragma once

#include <string>
#include <string_view>

namespace churnlab {

// Whether a file that starts so is no text in any encoding.
bool IsBinary(std::string_view start);

// Refuses a file that starts so, and says what it is, as file(1) would.
[[noreturn]] void FailWithKind(const std::string& name, std::string_view start);

}  // namespace churnlab

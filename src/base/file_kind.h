#pragma once

#include <string>
#include <string_view>

namespace churnlab {

// Whether a file's first bytes show that it is not text, in any encoding.
bool IsBinary(std::string_view start);

// Refuses the file as unreadable, naming its kind from its first bytes as file(1) would.
[[noreturn]] void FailWithKind(const std::string& name, std::string_view start);

}  // namespace churnlab

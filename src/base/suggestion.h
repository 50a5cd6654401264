#pragma once

#include <span>
#include <string>
#include <string_view>

namespace churnlab {

// ` Did you mean "fee"?` if one of the choices is within a few typing errors of `word`, or starts
// with it. Otherwise empty.
std::string DidYouMean(std::string_view word, std::span<const std::string> choices);

}  // namespace churnlab

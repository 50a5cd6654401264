#pragma once

#include <string>

namespace churnlab {

// The meanings of the technical words that this HTML uses, as HTML.
std::string GlossaryFor(const std::string& html);

}  // namespace churnlab

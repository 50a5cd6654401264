#pragma once

#include <string>

#include "churnlab/context.h"

namespace churnlab {

// In hexadecimal, as sha256sum prints it. Empty unless `path` is a regular file that can be read.
std::string Sha256OfFile(const std::string& path, const Context& context);
std::string Sha256Of(std::string_view bytes);
std::string Sha256InBase64(std::string_view bytes);

}  // namespace churnlab

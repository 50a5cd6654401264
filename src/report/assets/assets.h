#pragma once

#include <string_view>

// The files of this folder, which embed.cmake compiles in.
namespace churnlab {

extern const std::string_view kStyleSheet;
extern const std::string_view kScript;

}  // namespace churnlab

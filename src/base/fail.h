#pragma once

#include <utility>

#include "base/remedy.h"
#include "churnlab/error.h"

namespace churnlab {

// Refuses bad input, with a Message that says where, what was found and what to do.
template <typename... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(Message(format, std::forward<Args>(args)...));
}

}  // namespace churnlab

#pragma once

#include <arrow/result.h>

#include <new>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

// Throws if an Arrow call failed. `action` completes "Cannot ...", as in "read FILE".
inline void Require(const arrow::Status& status, std::string_view action) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) Fail("Cannot {}: {}", action, Shorten(Printable(status.message()), 400));
}

template <typename T>
T Require(arrow::Result<T> result, std::string_view action) {
  Require(result.status(), action);
  return result.MoveValueUnsafe();
}

}  // namespace churnlab

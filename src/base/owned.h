#pragma once

#include <memory>

namespace churnlab {

template <auto kRelease>
struct ReleaseWith {
  template <typename T>
  void operator()(T* handle) const {
    kRelease(handle);
  }
};

// Owns a C library's handle: Owned<sqlite3, sqlite3_close>.
template <typename T, auto kRelease>
using Owned = std::unique_ptr<T, ReleaseWith<kRelease>>;

}  // namespace churnlab

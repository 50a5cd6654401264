#pragma once

#include <stdexcept>

namespace churnlab {

// Bad input or options. The message says where, what was found and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The caller's Observer asked for the work to stop.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace churnlab

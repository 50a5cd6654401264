#pragma once

#include <memory>
#include <string>

namespace churnlab {

// Turns a UTC instant into a zone's local time, so that it falls on the day that it did there.
class TimeZone {
 public:
  // Such as "Europe/Berlin" or "+08:00". An empty or unknown name is UTC.
  explicit TimeZone(const std::string& name);
  ~TimeZone();

  // The name of this machine's zone.
  static std::string LocalName();

  // Both are seconds since 1970.
  [[nodiscard]] double WallClock(double instant) const;

 private:
  struct Rules;
  std::unique_ptr<Rules> rules_;
};

}  // namespace churnlab

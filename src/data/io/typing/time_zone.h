#pragma once

#include <memory>
#include <string>

namespace churnlab {

// Turns an instant into the time that clocks showed there, so that it keeps its day.
class TimeZone {
 public:
  // Such as "Europe/Berlin" or "+08:00". An empty or unknown name is UTC.
  explicit TimeZone(const std::string& name);
  ~TimeZone();

  // That of this machine.
  static std::string LocalName();

  // Both are seconds since 1970.
  [[nodiscard]] double WallClock(double instant) const;

 private:
  struct Rules;
  std::unique_ptr<Rules> rules_;
};

}  // namespace churnlab

#include "data/io/typing/time_zone.h"

#include <unicode/timezone.h>

namespace churnlab {

struct TimeZone::Rules {
  std::unique_ptr<icu::TimeZone> zone;
};

TimeZone::TimeZone(const std::string& name) : rules_(std::make_unique<Rules>()) {
  // ICU spells an offset GMT+08:00, where others write +08:00 or UTC+08:00.
  const size_t sign = name.starts_with("UTC") ? 3 : 0;
  const bool offset = name.find_first_of("+-") == sign;
  rules_->zone.reset(icu::TimeZone::createTimeZone(
      icu::UnicodeString::fromUTF8(offset ? "GMT" + name.substr(sign) : name)));
}

TimeZone::~TimeZone() = default;

std::string TimeZone::LocalName() {
  const std::unique_ptr<icu::TimeZone> local(icu::TimeZone::createDefault());
  icu::UnicodeString wide;
  std::string name;
  return local->getID(wide).toUTF8String(name);
}

double TimeZone::WallClock(double instant) const {
  int32_t standard = 0;
  int32_t summer = 0;
  UErrorCode status = U_ZERO_ERROR;
  rules_->zone->getOffset(1000 * instant, /*local=*/0, standard, summer, status);
  return instant + (standard + summer) / 1000.0;
}

}  // namespace churnlab

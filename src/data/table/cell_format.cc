#include "data/table/cell_format.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <ctime>

#include "base/text.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

namespace chrono = std::chrono;

struct Moment {
  chrono::year_month_day date;
  chrono::hh_mm_ss<chrono::microseconds> time;
};

Moment ToMoment(double seconds) {
  const chrono::sys_time<chrono::microseconds> point{
      chrono::microseconds(std::llround(WithinCalendar(seconds) * 1e6))};
  const auto day = chrono::floor<chrono::days>(point);
  return {day, chrono::hh_mm_ss(point - day)};
}

std::string FormatField(const Moment& moment, char field, char flag) {
  const auto two_digits = [flag](int64_t n) {
    return flag == '-' ? std::to_string(n) : fmt::format("{:02}", n);
  };
  const auto month = static_cast<unsigned>(moment.date.month());
  switch (field) {
    case 'Y':
      return fmt::format("{:04}", static_cast<int>(moment.date.year()));
    case 'y':
      return two_digits(static_cast<int>(moment.date.year()) % 100);
    case 'm':
      return two_digits(month);
    case 'd':
      return two_digits(static_cast<unsigned>(moment.date.day()));
    case 'b':
      return std::string(kMonthNames.at(month - 1).substr(0, 3));
    case 'B':
      return std::string(kMonthNames.at(month - 1));
    case 'a':
    case 'A':
      return std::string(kWeekdayNames.at(chrono::weekday(moment.date).c_encoding())
                             .substr(0, field == 'a' ? 3 : std::string_view::npos));
    case 'H':
      return two_digits(moment.time.hours().count());
    case 'I':
      return two_digits(chrono::make12(moment.time.hours()).count());
    case 'M':
      return two_digits(moment.time.minutes().count());
    case 'S':
      return two_digits(moment.time.seconds().count());
    case 'p':
      return chrono::is_am(moment.time.hours()) ? "AM" : "PM";
    case 'f':
      return fmt::format("{:06}000", moment.time.subseconds().count()).substr(0, flag - '0');
    default:
      return {field};
  }
}

double RoundDate(std::string_view pattern, double seconds) {
  const auto round_to = [&](double unit) { return std::round(seconds / unit) * unit; };
  if (HasPart(pattern, "%S")) return round_to(1);
  if (HasPart(pattern, "%M")) return round_to(60);
  if (HasPart(pattern, "%d") || HasPart(pattern, "%-d")) return round_to(kSecondsPerDay);
  const chrono::year_month_day date = ToMoment(seconds + 15 * kSecondsPerDay).date;
  return SecondsAt(date.year() / date.month() / 1);
}

}  // namespace

std::string FormatNumber(double value, int padded_decimals) {
  if (value == 0) value = 0;  // Not "-0".
  if (padded_decimals > 0) return fmt::format("{:.{}f}", value, padded_decimals);
  const bool plain = value == 0 || (std::abs(value) >= 1e-15 && std::abs(value) < 1e21);
  std::array<char, 64> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr};
}

std::string FormatDate(double seconds, std::string_view pattern) {
  const Moment moment = ToMoment(seconds);
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%' || i + 1 == pattern.size()) {
      text += pattern[i];
      continue;
    }
    const char flag = IsAsciiLetter(pattern[i + 1]) || i + 2 == pattern.size() ? '9' : pattern[++i];
    for (const char c : FormatField(moment, pattern[++i], flag)) {
      text += flag == '^' ? static_cast<char>(std::toupper(c)) : c;
    }
  }
  return text;
}

std::string FormatIsoDate(double seconds) {
  if (std::fmod(seconds, kSecondsPerDay) == 0) return FormatDate(seconds, "%Y-%m-%d");
  const bool whole = seconds == std::floor(seconds);
  return FormatDate(seconds, whole ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%d %H:%M:%S.%3f");
}

std::string FormatValue(const ColumnSpec& spec, double value) {
  return spec.type == ColumnType::kDate ? FormatDate(value, spec.date_pattern)
                                        : FormatNumber(value, spec.padded_decimals);
}

std::optional<double> ParseWrittenDate(const std::string& text, const std::string& pattern) {
  std::tm time{};
  time.tm_mday = 1;
  if (strptime(text.c_str(), pattern.c_str(), &time) == nullptr) return std::nullopt;
  const auto seconds = static_cast<double>(timegm(&time));
  return FormatDate(seconds, pattern) == text ? std::optional(seconds) : std::nullopt;
}

std::optional<double> ParseValue(std::string text, bool date) {
  if (date) {
    std::ranges::replace(text, 'T', ' ');
    for (const char* pattern : {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"}) {
      std::tm time{};
      const char* end = strptime(text.c_str(), pattern, &time);
      if (end == nullptr || *end != '\0' || text.find('-') != 4) continue;
      // timegm carries 31 February over into March.
      const int day = time.tm_mday;
      const time_t seconds = timegm(&time);
      if (time.tm_mday == day) return seconds;
    }
    return std::nullopt;
  }
  const std::optional<ParsedNumber> number = ParseNumber(text, '.');
  return number ? std::optional(number->value) : std::nullopt;
}

double RoundToWrittenForm(const ColumnSpec& spec, double value) {
  if (spec.type == ColumnType::kDate) return RoundDate(spec.date_pattern, value);
  const double scale = std::pow(10.0, spec.decimals);
  // Past this size a double has no digits left to round off.
  if (spec.decimals > kMostRoundedDecimals || std::abs(value) * scale >= 0x1p53) return value;
  return std::round(value * scale) / scale;
}

}  // namespace churnlab

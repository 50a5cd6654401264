#include "data/io/typing/duration_parser.h"

#include <charconv>

#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

constexpr double kSecondsPerMonth = 30 * kSecondsPerDay;
constexpr double kSecondsPerYear = 365.25 * kSecondsPerDay;

std::optional<double> TakeAmount(std::string_view& text) {
  const std::string_view digits =
      TakeWhile(text, [](char c) { return IsDigit(c) || c == '.' || c == '-'; });
  double amount = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), amount);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return amount;
}

// ISO 8601, after the P.
std::optional<double> ParseIsoDuration(std::string_view text) {
  std::optional<double> seconds;
  for (bool timed = false; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == 'T' && !timed) {
      timed = true;
      continue;
    }
    const std::optional<double> amount = TakeAmount(text);
    if (!amount || text.empty()) return std::nullopt;
    constexpr std::array kDateUnits = {kSecondsPerYear, kSecondsPerMonth, kSecondsPerDay};
    constexpr std::array kTimeUnits = {3600.0, 60.0, 1.0};
    const size_t unit = std::string_view(timed ? "HMS" : "YMD").find(text.front());
    if (unit == std::string_view::npos) return std::nullopt;
    seconds = seconds.value_or(0) + *amount * (timed ? kTimeUnits : kDateUnits).at(unit);
  }
  return seconds;
}

std::optional<double> ParseClock(std::string_view text) {
  const double sign = TakePrefix(text, "-") ? -1 : 1;
  if (sign > 0) TakePrefix(text, "+");
  double seconds = 0;
  for (const double unit : {3600, 60, 1}) {
    const size_t before = text.size();
    const std::optional<double> amount = TakeAmount(text);
    if (!amount || *amount < 0 || (unit < 3600 && (*amount >= 60 || before - text.size() < 2)))
      return std::nullopt;
    seconds += *amount * unit;
    if (text.empty() && unit < 3600) return sign * seconds;
    if (!TakePrefix(text, ":")) return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> ParseDuration(std::string_view text) {
  constexpr size_t kLongestDuration = 72;
  if (text.empty() || text.size() > kLongestDuration) return std::nullopt;
  if (text.front() == 'P') return ParseIsoDuration(text.substr(1));
  double seconds = 0;
  while (!text.empty()) {
    if (const std::optional<double> clock = ParseClock(text)) return seconds + *clock;
    const std::optional<double> amount = TakeAmount(text);
    text = Trim(text);
    std::string_view unit = TakeWhile(text, IsAsciiLetter);
    if (unit.ends_with('s')) unit.remove_suffix(1);
    if (!amount || !IsOneOf(unit, {"day", "mon", "year"})) return std::nullopt;
    seconds += *amount * (unit == "day"   ? kSecondsPerDay
                          : unit == "mon" ? kSecondsPerMonth
                                          : kSecondsPerYear);
    TakeWhile(text, [](char c) { return c == ',' || c == ' '; });
  }
  return seconds;
}

}  // namespace churnlab

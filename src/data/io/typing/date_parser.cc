#include "data/io/typing/date_parser.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "base/text.h"
#include "data/io/typing/calendar_names.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

using Field = WrittenDate::Field;

constexpr size_t kLongestSeparator = 4;
constexpr size_t kLongestZone = 12;
// With every part at its longest, so that what is read can be read again once it is written.
constexpr size_t kLongestDate = 72;

int ToInt(std::string_view digits) {
  int value = -1;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

bool IsLetterByte(char c) { return IsAsciiLetter(c) || static_cast<uint8_t>(c) >= 0x80; }

// From 1; 0 if the word is no month.
int EnglishMonth(std::string_view word) {
  const auto same_letter = [](char a, char b) { return (a | 0x20) == (b | 0x20); };
  for (size_t i = 0; i < kMonthNames.size(); ++i) {
    const std::string_view name = kMonthNames.at(i);
    const bool usual_length =
        word.size() == 3 || word.size() == name.size() || (i == 8 && word.size() == 4);
    if (usual_length && std::equal(word.begin(), word.end(), name.begin(), same_letter))
      return static_cast<int>(i) + 1;
  }
  return 0;
}

// `units` says whether an earlier field ended with 年.
bool ScanField(std::string_view& text, bool units, Field& field) {
  field.month_name = IsLetterByte(text.front());
  field.text = TakeWhile(text, field.month_name ? IsLetterByte : IsDigit);
  field.value = field.month_name ? EnglishMonth(field.text) : ToInt(field.text);
  if (field.month_name && field.value == 0) {
    field.value = MonthNamed(field.text);
    field.foreign = true;
  } else if (!field.month_name && !units && TakePrefix(text, "月")) {
    // As in 15-3月-21.
    field.month_name = field.foreign = true;
  }
  if (field.value < (field.month_name ? 1 : 0) || (field.month_name && field.value > 12))
    return false;
  if (IsOneOf(text.substr(0, 2), {"st", "nd", "rd", "th", "er", "º"})) {
    text.remove_prefix(2);
    field.ordinal = true;
    // An ordinal's ending is not written back, so it cannot be all that parts two fields.
    if (!text.empty() && IsDigit(text.front())) return false;
  }
  const char* const start = text.data();
  for (const std::string_view unit : {"年", "月", "日"}) TakePrefix(text, unit);
  TakeWhile(text, [](char c) { return HasPart("-/., :", c); });
  if (text.size() > 1 && text[0] == 'T' && IsDigit(text[1])) text.remove_prefix(1);
  field.separator = {start, text.data()};
  // As in 15 de marzo del 2021.
  if (field.separator.ends_with(' ') && (TakePrefix(text, "de ") || TakePrefix(text, "del ")))
    field.foreign = true;
  return field.separator.size() <= kLongestSeparator;
}

void ScanWeekday(std::string_view& text, WrittenDate& date) {
  std::string_view rest = text;
  // Portuguese has segunda-feira.
  const std::string_view word = TakeWhile(rest, [](char c) { return IsLetterByte(c) || c == '-'; });
  const std::string_view gap = TakeWhile(rest, [](char c) { return c == ',' || c == ' '; });
  if (word.size() < 3) return;
  for (const std::string_view name : kWeekdayNames) {
    if (word != name && word != name.substr(0, 3)) continue;
    date.weekday_pattern =
        (word == name ? "%A" : "%a") + std::string(gap.substr(0, kLongestSeparator));
  }
  if (!date.weekday_pattern.empty() || (!gap.empty() && IsWeekdayName(word))) text = rest;
}

bool IsZone(std::string_view text) {
  if (text.size() > kLongestZone) return false;
  text = Trim(text);
  if (TakeWhile(text, [](char c) { return c >= 'A' && c <= 'Z'; }).size() > 4) return false;
  return text.empty() ||
         ((TakePrefix(text, "+") || TakePrefix(text, "-")) && text.size() >= 2 &&
          text.size() <= 5 && text.find_first_not_of("0123456789:") == std::string_view::npos);
}

bool ScanTime(std::string_view text, WrittenDate& date) {
  date.hour_text = TakeWhile(text, IsDigit);
  int hour = ToInt(date.hour_text);
  const int minute = TakePrefix(text, ":") ? ToInt(TakeWhile(text, IsDigit)) : -1;
  double second = 0;
  date.time_pattern = ":%M";
  if (TakePrefix(text, ":")) {
    second = ToInt(TakeWhile(text, IsDigit));
    // A leap second stays in its own minute, and so in its own day.
    if (second == 60) second = 59;
    date.time_pattern += ":%S";
    if (TakePrefix(text, ".")) {
      const std::string_view digits = TakeWhile(text, IsDigit).substr(0, 9);
      if (digits.empty()) return false;
      second += std::stod("0." + std::string(digits.substr(0, 6)));
      date.time_pattern += ".%" + std::to_string(digits.size()) + "f";
    }
  }
  const std::string half = text.size() <= 5 ? Fold(Trim(text)) : "";
  if (half == "am" || half == "pm") {
    if (hour > 12) return false;
    hour = hour % 12 + (half == "pm" ? 12 : 0);
    date.time_pattern += text.size() == 2 ? "%p" : " %p";
  } else if (IsZone(text)) {
    date.time_pattern += text;
  } else {
    return false;
  }
  date.seconds_of_day = hour * 3600.0 + minute * 60.0 + second;
  return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
}

// Which field is the year, the month and the day: "ymd", "dmy", "my" and so on.
std::string_view Layout(const WrittenDate& date, DateOrder order) {
  const auto& fields = date.fields;
  const bool year_first = !fields[0].month_name && fields[0].text.size() == 4;
  if (date.count == 2) return year_first ? "ym" : "my";
  if (year_first) return "ymd";
  if (fields[0].month_name) return "mdy";
  if (fields[1].month_name) return "dmy";
  if (order == DateOrder::kYearFirst) return "ymd";
  return order == DateOrder::kDayFirst ? "dmy" : "mdy";
}

// Rules out 1.5, 10-12 and 12 34 56, which a scan of fields alone would let through.
bool HasDateShape(const WrittenDate& date) {
  const auto& fields = date.fields;
  if (date.count < 2 || fields[2].month_name || (fields[0].month_name && fields[1].month_name))
    return false;
  const std::string_view separator = fields[0].separator;
  // SEPT20 and JUNE15 are more often vouchers than months.
  if (date.count == 2 && separator.empty() && fields[1].text.size() == 2) return false;
  const Field& year = fields.at(fields[0].text.size() == 4 && !fields[0].month_name ? 0 : 1);
  const bool recent = year.value >= 1900 && year.value <= 2100;
  // SET-1001 is a code, and 3月15日 has no year.
  if (date.count == 2 && (fields[0].foreign || fields[1].foreign))
    return (recent || year.text.size() == 2) && !year.separator.starts_with("日");
  if (fields[0].month_name || fields[1].month_name || separator == "年") return true;
  if (date.count == 3)
    return IsOneOf(separator, {"-", "/", ".", ". "}) && separator == fields[1].separator;
  return IsOneOf(separator, {"-", "/"}) && recent;
}

std::optional<WrittenDate> ScanCompact(std::string_view digits) {
  const auto field = [&](size_t at, size_t size) {
    return Field{ToInt(digits.substr(at, size)), digits.substr(at, size), ""};
  };
  WrittenDate date;
  date.fields = {field(0, 4), field(4, 2), field(6, 2)};
  date.count = 3;
  return date.fields[0].value >= 1900 && date.fields[0].value <= 2100 ? std::optional(date)
                                                                      : std::nullopt;
}

}  // namespace

std::optional<WrittenDate> ScanDate(std::string_view text) {
  if (text.size() < 6 || text.size() > kLongestDate || !HasDigit(text)) return std::nullopt;
  if (text.size() == 8 && IsAllDigits(text)) return ScanCompact(text);
  WrittenDate date;
  if (IsLetterByte(text.front())) ScanWeekday(text, date);
  while (!text.empty() && date.count < 3) {
    const bool units = date.fields[0].separator.starts_with("年");
    if (!ScanField(text, units, date.fields.at(date.count++))) return std::nullopt;
  }
  if (!HasDateShape(date)) return std::nullopt;
  // Turkish, Chinese and Japanese put the weekday last.
  if (!text.empty() && !(IsLetterByte(text.front()) ? IsWeekdayName(text) : ScanTime(text, date)))
    return std::nullopt;
  return date;
}

std::optional<double> ResolveDate(const WrittenDate& date, DateOrder order) {
  const std::string_view layout = Layout(date, order);
  const Field& year = date.fields.at(layout.find('y'));
  const Field& month = date.fields.at(layout.find('m'));
  const Field day = date.count == 3 ? date.fields.at(layout.find('d')) : Field{1, "1", ""};
  if (year.month_name || (year.text.size() != 2 && year.text.size() != 4) || day.text.size() > 2 ||
      (!month.month_name && month.text.size() > 2) || year.ordinal || month.ordinal) {
    return std::nullopt;
  }
  const int century = year.text.size() == 4 ? 0 : year.value < 40 ? 2000 : 1900;
  const std::chrono::year_month_day civil =
      std::chrono::year(century + year.value) / month.value / day.value;
  if (!civil.ok() || century + year.value == 0) return std::nullopt;
  return SecondsAt(civil) + date.seconds_of_day;
}

double DateOfDayCount(double days, bool from_1904) {
  // Counts from 1900 have a 29 February that never was, as day 60.
  const double days_to_1970 = from_1904 ? 24107 : days < 60 ? 25568 : 25569;
  return std::round((days - days_to_1970) * kSecondsPerDay);
}

std::optional<double> DateOfCount(double count) {
  constexpr double kYear1980 = 315'532'800;
  constexpr double kYear2100 = 4'102'444'800;
  if (count >= kEarliestDayCount && DateOfDayCount(count) < kYear2100) return DateOfDayCount(count);
  const bool whole_days = count != 0 && std::fmod(count, 1000 * kSecondsPerDay) == 0;
  if ((whole_days || count >= 1000 * kYear1980) && std::abs(count) < 1000 * kYear2100)
    return count / 1000;
  return count >= kYear1980 && count < kYear2100 ? std::optional(count) : std::nullopt;
}

void DateHabits::Observe(const WrittenDate& date, DateOrder order) {
  for (const Field& field : date.fields) foreign = foreign || field.foreign;
  const std::string_view layout = Layout(date, order);
  const Field& month = date.fields.at(layout.find('m'));
  bare_day = bare_day || (date.count == 3 && date.fields.at(layout.find('d')).text.size() == 1);
  bare_month = bare_month || month.text.size() == 1;
  bare_hour = bare_hour || date.hour_text.size() == 1;
  long_month = long_month || (month.month_name && month.text.size() > 3 &&
                              month.text.size() == kMonthNames.at(month.value - 1).size());
}

std::string DatePattern(const WrittenDate& date, DateOrder order, const DateHabits& habits) {
  const std::string_view layout = Layout(date, order);
  std::string pattern = date.weekday_pattern;
  if (habits.foreign)
    pattern = date.count == 2 ? "%Y-%m" : date.time_pattern.empty() ? "%Y-%m-%d" : "%Y-%m-%d ";
  for (size_t i = 0; i < date.count && !habits.foreign; ++i) {
    const Field& field = date.fields.at(i);
    if (layout[i] == 'y') {
      pattern += field.text.size() == 4 ? "%Y" : "%y";
    } else if (layout[i] == 'd') {
      pattern += habits.bare_day ? "%-d" : "%d";
    } else if (field.month_name) {
      pattern += !field.foreign && std::isupper(field.text[1]) != 0 ? "%^" : "%";
      pattern += habits.long_month ? 'B' : 'b';
    } else {
      pattern += habits.bare_month ? "%-m" : "%m";
    }
    pattern += field.separator;
  }
  if (date.time_pattern.empty()) return pattern;
  pattern += habits.bare_hour ? "%-" : "%";
  pattern += date.time_pattern.ends_with("%p") ? 'I' : 'H';
  return pattern + date.time_pattern;
}

}  // namespace churnlab

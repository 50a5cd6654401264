#include "data/events/event_times.h"

#include <charconv>

#include "base/fail.h"
#include "base/subtask.h"
#include "base/text.h"
#include "data/io/typing/date_parser.h"

namespace churnlab {
namespace {

constexpr int kDaySeconds = 86400;
constexpr size_t kClockSize = std::string_view(" hh:mm:ss").size();

// In seconds, from the end of a time: +01:00, -0500 or +02.
int UtcOffset(std::string_view time) {
  const size_t sign = time.find_last_of("+-");
  if (sign == std::string_view::npos) return 0;
  int number = 0;
  for (const char c : time.substr(sign + 1)) number = IsDigit(c) ? 10 * number + (c - '0') : number;
  const int minutes = time.size() - sign <= 3 ? 60 * number : number / 100 * 60 + number % 100;
  return (time[sign] == '-' ? -60 : 60) * minutes;
}

// The seconds of a text that ends as "2023-01-31 09:30:00" does, which is the commonest way by far.
std::optional<int> PlainClock(std::string_view text) {
  if (text.size() <= kClockSize) return std::nullopt;
  text.remove_prefix(text.size() - kClockSize);
  int seconds = 0;
  for (size_t at = 0; at < kClockSize; at += 3) {
    const bool parted = at == 0 ? text[0] == ' ' || text[0] == 'T' : text[at] == ':';
    if (!parted || !IsDigit(text[at + 1]) || !IsDigit(text[at + 2])) return std::nullopt;
    seconds = 60 * seconds + 10 * (text[at + 1] - '0') + (text[at + 2] - '0');
  }
  return seconds < kDaySeconds ? std::optional(seconds) : std::nullopt;
}

// Of yyyymmdd, followed by hhmmss if `timed`.
std::optional<double> CompactTime(int64_t digits, bool timed) {
  const int64_t clock = timed ? digits % 1'000'000 : 0;
  const int64_t date = timed ? digits / 1'000'000 : digits;
  const std::chrono::year_month_day day = std::chrono::year(static_cast<int>(date / 10'000)) /
                                          static_cast<int>(date / 100 % 100) /
                                          static_cast<int>(date % 100);
  if (!day.ok()) return std::nullopt;
  const int64_t seconds = clock / 10'000 * 3600 + clock / 100 % 100 * 60 + clock % 100;
  return SecondsAt(day) + static_cast<double>(seconds);
}

}  // namespace

std::optional<double> TimeOfNumber(double number) {
  constexpr double kMostMilliseconds = 4.1e12;
  const auto has_years = [&](double unit) { return number >= 1900 * unit && number < 2100 * unit; };
  if (has_years(100)) return CompactTime(100 * std::llround(number) + 1, /*timed=*/false);
  if (has_years(1e4) || has_years(1e10)) return CompactTime(std::llround(number), has_years(1e10));
  for (int step = 0; step < 2 && number > kMostMilliseconds; ++step) number /= 1000;
  return DateOfCount(number);
}

void EventTimes::AddDate(std::string_view date, size_t position) {
  const uint32_t code = dates_.Add(date);
  if (code == first_positions_.size()) first_positions_.push_back(position);
  days_.back() = kNeverDay + 1 + static_cast<Day>(code);
}

int64_t EventTimes::AddWithClock(std::string_view text, size_t position) {
  double seconds = 0;
  int offset = 0;
  if (const std::optional<int> clock = PlainClock(text)) {
    text.remove_suffix(kClockSize);
    seconds = *clock;
  } else {
    const std::optional<WrittenDate> written = ScanDate(text);
    if (!written || written->hour_text.empty()) return 0;
    text = {text.data(), written->hour_text.data()};
    offset = UtcOffset(written->time_pattern);
    seconds = written->seconds_of_day - offset;
  }
  while (!text.empty() && HasPart(" T:,-", text.back())) text.remove_suffix(1);
  AddDate(text, position);
  mixed_offsets_ = mixed_offsets_ || offset != offset_.value_or(offset);
  offset_ = offset;
  to_utc_.back() = static_cast<int8_t>(DayAt(seconds));
  return std::llround(1000 * (seconds - to_utc_.back() * kDaySeconds));
}

int64_t EventTimes::Add(const Cell& cell, size_t position) {
  days_.push_back(kNeverDay);
  to_utc_.push_back(0);
  double number = cell.value;
  if (cell.kind == Cell::Kind::kText) {
    if (HasPart(cell.text, ':')) return AddWithClock(cell.text, position);
    if (cell.text.empty()) return 0;
    if (cell.text.find_first_not_of("0123456789.eE+") != std::string_view::npos ||
        std::from_chars(cell.text.begin(), cell.text.end(), number).ptr != cell.text.end()) {
      AddDate(cell.text, position);
      return 0;
    }
  }
  const std::optional<double> time = cell.kind == Cell::Kind::kDate ? number : TimeOfNumber(number);
  if (!time) return 0;
  days_.back() = DayAt(*time);
  return std::llround(1000 * (*time - days_.back() * kSecondsPerDay));
}

std::vector<Day> EventTimes::Finish(const Origin& origin, const ReadOptions& options,
                                    ColumnSpec& spec, Context& context) {
  Column dates{spec};
  const auto replay = [&](const ReadJob& job) {
    job.handler.OnHeader({.origin = origin, .names = {spec.name}});
    for (size_t code = 0; code < dates_.texts.size(); ++code)
      job.handler.OnRow(std::array{Cell{dates_.texts[code]}}, first_positions_[code]);
  };
  const auto is_date = [](const std::string& text) { return ScanDate(text).has_value(); };
  if (std::ranges::any_of(dates_.texts, is_date)) {
    Subtask silent(context, 1, [](double /*fraction*/) {});
    const ReadOptions as_dates{.date_order = options.date_order,
                               .missing = options.missing,
                               .type = {{spec.name, ColumnType::kDate}},
                               .like = options.like};
    dates = ReadTable(replay, origin.name, as_dates, silent.context()).columns.at(0);
  }
  dates.numbers.resize(dates_.texts.size(), NAN);
  if (dates.spec.date_order_guessed) {
    Fail(
        "{}, column {}: nothing shows whether the day or the month comes first, and that decides "
        "which events are earlier. Pass [[date-order]].",
        origin.name, Quote(spec.name));
  }
  spec = dates.spec;
  if (mixed_offsets_)
    context.Note(
        fmt::format("{} has several time zones, so its days are those of UTC.", origin.name));
  for (size_t row = 0; row < days_.size(); ++row) {
    Day& day = days_[row];
    if (day > kNeverDay) day = DayAt(dates.numbers[day - kNeverDay - 1]);
    if (mixed_offsets_ && day != kNeverDay) day += to_utc_[row];
  }
  return std::move(days_);
}

}  // namespace churnlab

#include "data/dataset/as_of.h"

#include <chrono>
#include <cmath>
#include <limits>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

double StartOfMonth(int year, unsigned month) {
  return SecondsAt(std::chrono::year(year) / std::chrono::month(month) / 1);
}

}  // namespace

std::optional<double> ParseAsOf(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const std::optional<double> date = ParseValue(text, /*date=*/true)) return date;
  Fail("[[as-of]] takes a date such as 2023-01-31, not {}.", Quote(text));
}

bool IsNever(double date) { return date < StartOfMonth(1901, 1) || date >= StartOfMonth(2099, 1); }

void LatestDay::Add(const Column& dates) {
  constexpr size_t kDaysKept = 64;
  for (const double date : dates.numbers) {
    if (std::isnan(date) || IsNever(date)) continue;
    ++dates_;
    const double day = std::floor(date / kSecondsPerDay) * kSecondsPerDay;
    if (latest_.size() == kDaysKept && day < latest_.rbegin()->first) continue;
    ++latest_[day];
    if (latest_.size() > kDaysKept) latest_.erase(std::prev(latest_.end()));
  }
}

std::optional<double> LatestDay::Get() const {
  std::optional<double> found;
  size_t passed = 0;
  double later = NAN;
  for (const auto& [day, count] : latest_) {
    if (100 * passed > dates_) break;
    if (!found || later - day > 366 * kSecondsPerDay) found = day;
    passed += count;
    later = day;
  }
  return found;
}

std::optional<double> StartOfPeriod(const Column& periods, size_t row) {
  if (!periods.IsNumeric() || periods.IsMissing(row)) return std::nullopt;
  const double value = periods.numbers[row];
  if (periods.spec.type == ColumnType::kDate) return value;
  if (value >= 1950 && value <= 2100) return StartOfMonth(static_cast<int>(value), 1);
  const double month = std::fmod(value, 100);
  if (value >= 195001 && value <= 210012 && month >= 1 && month <= 12)
    return StartOfMonth(static_cast<int>(value / 100), static_cast<unsigned>(month));
  return std::nullopt;
}

double PeriodAt(const Column& periods, size_t row) {
  if (periods.IsMissing(row)) return std::numeric_limits<double>::lowest();
  if (periods.IsNumeric()) return periods.numbers[row];
  double period = 0;
  for (const char c : periods.Text(row)) period = IsDigit(c) ? 10 * period + (c - '0') : period;
  return period;
}

bool IsInTimeOrder(const Column& column) {
  if (column.IsNumeric()) return true;
  const std::vector<std::string>& levels = column.spec.levels;
  if (levels.empty()) return false;
  const auto shape = [](std::string text) {
    std::ranges::replace_if(text, IsDigit, '0');
    return text;
  };
  const std::string first = shape(levels.front());
  const size_t year = first.find("0000");
  return HasDigit(first) && (year == std::string::npos || year == first.find('0')) &&
         std::ranges::all_of(levels,
                             [&](const std::string& level) { return shape(level) == first; });
}

void ShiftDates(Table& table, std::span<const double> shifts, double sign) {
  for (Column& column : table.columns) {
    if (column.spec.type != ColumnType::kDate || column.spec.role != Role::kFeature) continue;
    for (size_t row = 0; row < shifts.size(); ++row) column.numbers[row] += sign * shifts[row];
  }
}

}  // namespace churnlab

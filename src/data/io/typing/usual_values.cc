#include "data/io/typing/usual_values.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/limits.h"
#include "data/table/cell_format.h"
#include "data/table/months.h"

namespace churnlab {
namespace {

double StartOfMonth(double seconds, int months_later) {
  const std::chrono::year_month_day day = DateAt(seconds);
  return SecondsAt((day.year() / day.month() + std::chrono::months(months_later)) / 1);
}

}  // namespace

std::optional<UsualValues> FindUsualValues(const Column& column) {
  const bool dates = column.spec.type == ColumnType::kDate;
  std::vector<double> values;
  for (const double value : column.numbers) {
    if (!std::isnan(value) && (dates || value != 0))
      values.push_back(dates ? value : std::abs(value));
  }
  if (values.size() < 2 * kFewestCustomers) return std::nullopt;
  const auto ranked = [&](size_t rank) {
    std::nth_element(values.begin(), values.begin() + std::ptrdiff_t(rank), values.end());
    return values[rank];
  };
  const size_t margin = std::max(kFewestCustomers - 1, dates ? 0 : values.size() / 20);
  const double low = ranked(margin);
  const double high = ranked(values.size() - 1 - margin);
  if (!dates) {
    const auto power = [](double exponent) {
      return std::pow(10, std::clamp(exponent, -30.0, 30.0));
    };
    return UsualValues{power(std::floor(std::log10(low))), power(std::floor(std::log10(high)) + 1)};
  }
  const int day = DayOfMonth(low);
  const auto on_that_day = [&](double value) { return DayOfMonth(value) == day; };
  return UsualValues{StartOfMonth(low, 0), StartOfMonth(high, 1),
                     std::ranges::all_of(values, on_that_day) ? day : 0};
}

double Misfit(const UsualValues& usual, double number) {
  if (number == 0) return 0;
  const double size = std::abs(number);
  return std::max({0.0, std::log10(usual.low / size), std::log10(size / usual.high)});
}

int DayOfMonth(double seconds) {
  return static_cast<int>(static_cast<unsigned>(DateAt(seconds).day()));
}

}  // namespace churnlab

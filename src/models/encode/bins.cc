#include "models/encode/bins.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "data/table/cell_format.h"

namespace churnlab {
namespace {

// The number with the fewest digits that is above `low` and at most `high`.
double RoundestBetween(double low, double high) {
  for (int digits = 0; digits < 17; ++digits) {
    for (const double near : {std::midpoint(low, high), high}) {
      const double round = std::strtod(fmt::format("{:.{}e}", near, digits).c_str(), nullptr);
      if (round > low && round <= high) return round;
    }
  }
  return high;
}

// Pages show cuts, and one at a customer's own birth date would publish it. `span` is that of all
// the dates.
double RoundDateDown(double seconds, double span) {
  constexpr double kDaysInTwoYears = 730;
  constexpr double kEnoughDays = 24;
  const double day = std::floor(seconds / kSecondsPerDay);
  if (span < kEnoughDays * kSecondsPerDay) return seconds;
  if (span < kDaysInTwoYears * kSecondsPerDay) return day * kSecondsPerDay;
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(std::lround(day)))};
  return (day + 1 - static_cast<unsigned>(date.day())) * kSecondsPerDay;
}

}  // namespace

std::vector<int32_t> EqualFrequencyBins(const DistinctValues& values, size_t most) {
  std::vector<int32_t> bins;
  int32_t bin = -1;
  size_t below = 0;
  size_t last_slot = most;
  for (const size_t count : values.counts) {
    // A value belongs to the slot in which its middle row falls.
    const size_t slot =
        values.size() <= most ? bins.size() : (below + count / 2) * most / values.present();
    if (slot != last_slot) ++bin;
    bins.push_back(bin);
    last_slot = slot;
    below += count;
  }
  return bins;
}

std::vector<double> EqualFrequencyCuts(const Column& column, const DistinctValues& values,
                                       size_t most) {
  const std::vector<int32_t> bins = EqualFrequencyBins(values, most);
  const double least = column.numbers[values.first_rows.front()];
  const double span = column.numbers[values.first_rows.back()] - least;
  std::vector<double> cuts;
  for (size_t code = 1; code < bins.size(); ++code) {
    if (bins[code] == bins[code - 1]) continue;
    const double first = column.numbers[values.first_rows[code]];
    if (column.spec.type != ColumnType::kDate) {
      cuts.push_back(RoundestBetween(column.numbers[values.first_rows[code - 1]], first));
      continue;
    }
    const double round = RoundDateDown(first, span);
    cuts.push_back(round > (cuts.empty() ? least : cuts.back()) ? round : first);
  }
  return cuts;
}

std::vector<double> EqualWidthCuts(const Column& column, const DistinctValues& values,
                                   size_t bins) {
  const double low = column.numbers[values.first_rows.front()];
  const double high = column.numbers[values.first_rows.back()];
  const bool whole_days = column.spec.type == ColumnType::kDate &&
                          std::ranges::all_of(values.first_rows, [&](size_t row) {
                            return std::fmod(column.numbers[row], kSecondsPerDay) == 0;
                          });
  // Two more decimals than the values have move no value to another bin.
  const ColumnSpec finer{.decimals = column.spec.decimals + 2};
  std::vector<double> cuts;
  for (size_t i = 1; i < bins; ++i) {
    double cut = RoundToWrittenForm(
        finer, std::lerp(low, high, static_cast<double>(i) / static_cast<double>(bins)));
    if (column.spec.type == ColumnType::kDate) {
      const double unit = whole_days ? kSecondsPerDay : 1;
      cut = std::ceil(cut / unit) * unit;
    }
    if (cuts.empty() || cut > cuts.back()) cuts.push_back(cut);
  }
  return cuts;
}

std::vector<std::string> BinNames(const ColumnSpec& spec, const std::vector<double>& cuts) {
  const bool date = spec.type == ColumnType::kDate;
  const bool whole = !date && spec.decimals == 0 && std::ranges::all_of(cuts, [](double cut) {
    return cut == std::floor(cut) && std::abs(cut) < 0x1p53;
  });
  const auto text = [&](double cut) { return date ? FormatIsoDate(cut) : FormatNumber(cut + 0.0); };
  const std::string under = date ? "before " : "under ";
  std::vector<std::string> names = {under + text(cuts.front())};
  for (size_t i = 1; i < cuts.size(); ++i) {
    const std::string end = whole ? text(cuts[i] - 1) : under + text(cuts[i]);
    names.push_back(end == text(cuts[i - 1]) ? end : text(cuts[i - 1]) + " to " + end);
  }
  names.push_back(text(cuts.back()) + (date ? " or later" : " or more"));
  return names;
}

}  // namespace churnlab

#include "models/ledger/cell_reading.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/table/cell_format.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

std::optional<ParsedNumber> NumberIn(std::string_view cell, const ColumnSpec& spec) {
  const std::optional<ParsedNumber> number = ParseNumber(cell, spec.decimal_comma ? ',' : '.');
  return number ? number : ParseNumber(cell, spec.decimal_comma ? '.' : ',');
}

std::optional<double> ValueIn(std::string_view cell, const ColumnSpec& spec) {
  if (spec.type == ColumnType::kDate) {
    const std::optional<WrittenDate> date = ScanDate(cell);
    return date ? ResolveDate(*date, spec.date_order) : std::nullopt;
  }
  const std::optional<ParsedNumber> number = NumberIn(cell, spec);
  return number ? std::optional(number->value) : std::nullopt;
}

// Of the four kinds that start at `plain`, the one for a cell with these two readings.
std::optional<CellKind> KindByReadings(CellKind plain, std::optional<double> first,
                                       std::optional<double> second) {
  if (!first && !second) return std::nullopt;
  const int place = first == second ? 0 : !second ? 1 : !first ? 2 : 3;
  return static_cast<CellKind>(static_cast<int>(plain) + place);
}

double SecondsInTick(const ColumnSpec& spec) {
  return HasPart(spec.date_pattern, "%M") ? 1 : kSecondsPerDay;
}

}  // namespace

CellKind KindOfCell(std::string_view cell) {
  if (cell.empty() || IsPlaceholder(cell)) return CellKind::kNoValue;
  // Dates come first, since 20230131 is a number too.
  if (const std::optional<WrittenDate> date = ScanDate(cell)) {
    if (const auto kind =
            KindByReadings(CellKind::kPlainDate, ResolveDate(*date, DateOrder::kDayFirst),
                           ResolveDate(*date, DateOrder::kMonthFirst)))
      return *kind;
  }
  if (IsCode(cell)) return CellKind::kCode;
  const auto with = [&](char mark) {
    const std::optional<ParsedNumber> number = ParseNumber(cell, mark);
    return number ? std::optional(number->value) : std::nullopt;
  };
  return KindByReadings(CellKind::kPlainNumber, with('.'), with(',')).value_or(CellKind::kText);
}

int DecimalsOfCell(std::string_view cell, const ColumnSpec& spec) {
  const std::optional<ParsedNumber> number = NumberIn(cell, spec);
  return number ? std::clamp(number->needed_decimals, 0, kMostBinnedDecimals) : -1;
}

std::string PatternOfCell(std::string_view cell, const ColumnSpec& spec) {
  const std::optional<WrittenDate> date = ScanDate(cell);
  if (!date || !ResolveDate(*date, spec.date_order)) return "";
  DateHabits habits;
  habits.Observe(*date, spec.date_order);
  // One cell seldom shows whether its column pads with zeros.
  return DatePattern(*date, spec.date_order,
                     {.long_month = habits.long_month, .foreign = habits.foreign});
}

double ToTicks(const ColumnSpec& spec, double value) {
  return spec.type == ColumnType::kDate ? std::floor(value / SecondsInTick(spec))
                                        : std::round(value * std::pow(10, spec.decimals));
}

double FromTicks(const ColumnSpec& spec, double ticks) {
  return spec.type == ColumnType::kDate ? WithinCalendar(ticks * SecondsInTick(spec))
                                        : ticks / std::pow(10, spec.decimals) + 0.0;
}

std::optional<double> TicksOfCell(std::string_view cell, const ColumnSpec& spec) {
  // Keeps a huge value finite, and -0 from standing for 0.
  constexpr double kMostTicks = 1e300;
  const std::optional<double> value = ValueIn(cell, spec);
  if (!value) return std::nullopt;
  return std::clamp(ToTicks(spec, *value), -kMostTicks, kMostTicks) + 0.0;
}

size_t BinRule::size() const { return size_t{1} + std::max(blank, std::ranges::max(bins)); }

std::vector<uint16_t> BinRule::BinsOf(const std::vector<std::string>& cells) const {
  const LevelIndex levels(spec);
  std::vector<uint16_t> found(cells.size());
  std::ranges::transform(cells, found.begin(), [&](const std::string& cell) {
    if (cell.empty()) return blank;
    if (spec.type == ColumnType::kCategory) {
      const std::optional<int32_t> code = levels.Find(cell);
      return code ? bins[*code] : bins.back();
    }
    const std::optional<double> ticks = TicksOfCell(cell, spec);
    if (!ticks || std::ranges::binary_search(left_out, *ticks)) return blank;
    return bins[std::ranges::upper_bound(starts, *ticks) - starts.begin()];
  });
  return found;
}

}  // namespace churnlab

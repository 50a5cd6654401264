#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "churnlab/table.h"

// Reads one cell by fixed rules. Nothing here fails, or looks at another cell, so one customer
// cannot change how the others' rows are counted.
namespace churnlab {

// A plain number or date reads the same in both notations, and a doubtful one differently.
enum class CellKind {
  kNoValue,
  kText,
  // Digits that a number would change, such as 02134.
  kCode,
  kPlainNumber,
  kPointNumber,
  kCommaNumber,
  kDoubtfulNumber,
  kPlainDate,
  kDayFirstDate,
  kMonthFirstDate,
  kDoubtfulDate,
};
inline constexpr size_t kCellKinds = 11;
inline constexpr int kMostBinnedDecimals = 12;

CellKind KindOfCell(std::string_view cell);
// Those that its value needs, up to kMostBinnedDecimals; -1 if it is no number.
int DecimalsOfCell(std::string_view cell, const ColumnSpec& spec);
// For FormatDate; empty if it is no date.
std::string PatternOfCell(std::string_view cell, const ColumnSpec& spec);

// Numbers and dates are binned in whole ticks: of the last decimal place, or days, or seconds.
double ToTicks(const ColumnSpec& spec, double value);
double FromTicks(const ColumnSpec& spec, double ticks);
// Nothing if it is not of the type.
std::optional<double> TicksOfCell(std::string_view cell, const ColumnSpec& spec);

struct BinRule {
  [[nodiscard]] size_t size() const;
  // Another spelling of a level, such as YES for yes, goes with that level.
  [[nodiscard]] std::vector<uint16_t> BinsOf(const std::vector<std::string>& cells) const;

  // The type and the notation.
  ColumnSpec spec{};
  // For numbers and dates, the first tick of each range but the first. The outer ranges never end.
  std::vector<double> starts{};
  // By range; or by level, and then one for any other text.
  std::vector<uint16_t> bins{};
  // For a blank, and for a cell that is not of the type.
  uint16_t blank = 0;
  // Rising ticks that go with the blanks.
  std::vector<double> left_out{};
};

}  // namespace churnlab

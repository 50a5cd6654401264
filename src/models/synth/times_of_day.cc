#include "models/synth/times_of_day.h"

#include <algorithm>
#include <array>

#include "data/io/typing/duration_parser.h"
#include "data/table/cell_format.h"
#include "data/table/columns.h"
#include "models/synth/column_values.h"

namespace churnlab {
namespace {

constexpr std::array<std::string_view, 4> kClockPatterns = {"%H:%M:%S", "%-H:%M:%S", "%H:%M",
                                                            "%-H:%M"};

}  // namespace

std::optional<Column> AsTimesOfDay(const Column& column) {
  if (column.spec.role != Role::kFreeText) return std::nullopt;
  for (const std::string_view pattern : kClockPatterns) {
    Column times{{.name = column.spec.name,
                  .type = ColumnType::kDate,
                  .date_pattern = std::string(pattern)}};
    for (size_t row = 0; row < column.size(); ++row) {
      const std::string text = column.Text(row);
      const double seconds = ParseDuration(text).value_or(kBlank);
      const bool is_time = seconds >= 0 && seconds < kSecondsPerDay;
      if (text != (is_time ? FormatDate(seconds, pattern) : "")) break;
      times.numbers.push_back(seconds);
    }
    if (times.size() == column.size()) return times;
  }
  return std::nullopt;
}

Column WithTimesAsText(Column column) {
  if (column.spec.type != ColumnType::kDate ||
      std::ranges::count(kClockPatterns, column.spec.date_pattern) == 0)
    return column;
  Column texts = ToText(std::move(column));
  texts.spec.role = Role::kFreeText;
  return texts;
}

}  // namespace churnlab

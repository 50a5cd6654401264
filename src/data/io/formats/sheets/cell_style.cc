#include "data/io/formats/sheets/cell_style.h"

#include <fmt/format.h>

#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

CellStyle StyleOfCode(std::string_view code) {
  if (code.size() > 1 && code.find_first_not_of('0') == std::string_view::npos) {
    return {.code_width = code.size()};
  }
  // Letters in quotes, in brackets or after an escape are literal text, colours or locales.
  std::string fields;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else {
      fields += static_cast<char>(std::tolower(static_cast<uint8_t>(code[i])));
    }
  }
  // An m alone may be minutes. A time of day or a duration stays a number, in days.
  if (HasPart(fields, "#") || HasPart(fields, "standard")) return {};
  if (HasPart(fields, "y") || HasPart(fields, "mmm")) return {.date = true};
  // As in d:hh:mm.
  return {.date = HasPart(fields, "d"), .earliest_date = kEarliestDayCount};
}

// Those from 27 on are East Asian. Four of them are dates in Japanese and Korean, but times of day
// in Chinese.
CellStyle BuiltInStyle(int id) {
  const bool either = id == 34 || id == 35 || id == 55 || id == 56;
  return {.date = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) ||
                  (id >= 34 && id <= 36) || (id >= 50 && id <= 58),
          .earliest_date = either ? 1.0 : 0.0};
}

}  // namespace

void CellStyles::DefineFormat(int id, std::string_view code) { formats_[id] = StyleOfCode(code); }

void CellStyles::AddStyle(int format_id) {
  styles_.push_back(formats_.contains(format_id) ? formats_[format_id] : BuiltInStyle(format_id));
}

CellValue CellStyles::Show(double number, size_t style_index, std::string_view digits) const {
  const CellStyle style = style_index < styles_.size() ? styles_[style_index] : CellStyle{};
  if (style.date && (style.earliest_date == 0 || number >= style.earliest_date))
    return {FormatIsoDate(DateOfDayCount(number, from_1904_))};
  const std::string text = IsAllDigits(digits) ? std::string(digits) : FormatNumber(number);
  return {IsAllDigits(text) ? fmt::format("{:0>{}}", text, style.code_width) : text, true};
}

}  // namespace churnlab

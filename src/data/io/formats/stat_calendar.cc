#include "data/io/formats/stat_calendar.h"

#include <chrono>
#include <cmath>

#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

constexpr double kStartOf1960 = -3653 * kSecondsPerDay;
// Stata's first week starts on 1 January, and its last is longer than the rest.
constexpr int kWeeksPerYear = 52;

bool StartsWithAny(std::string_view format, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return format.starts_with(prefix); });
}

std::optional<Calendar> StataCalendar(std::string_view format) {
  TakeWhile(format, [](char c) { return c == '%' || c == '-'; });
  if (StartsWithAny(format, {"td", "d"})) return Calendar{kStartOf1960, kSecondsPerDay};
  // %tC also counts leap seconds, so it reads up to 27 s late.
  if (StartsWithAny(format, {"tc", "tC"})) return Calendar{kStartOf1960, 0.001};
  for (const auto& [prefix, units] :
       {std::pair("tw", kWeeksPerYear), {"tm", 12}, {"tq", 4}, {"th", 2}}) {
    if (format.starts_with(prefix)) return Calendar{.units_per_year = units};
  }
  return std::nullopt;
}

std::optional<Calendar> SasCalendar(std::string_view format) {
  if (StartsWithAny(format, {"DATETIME", "DATEAMPM", "MDYAMPM", "DTDATE",  "DTMONYY", "DTWKDATX",
                             "DTYEAR",   "DTYYQC",   "NLDATM",  "EURDFDT", "E8601DT", "E8601DN",
                             "E8601DX",  "E8601DZ",  "B8601DT", "B8601DN", "B8601DX", "B8601DZ",
                             "IS8601DT", "IS8601DN", "IS8601DZ"}))
    return Calendar{kStartOf1960, 1};
  // A user's own format may be called DATEGRP.
  if (IsOneOf(WithoutSasWidth(format),
              {"DATE", "YEAR", "MONTH", "MONNAME", "QTR", "QTRR", "DAY", "DOWNAME", "WEEKDAY",
               "JULDAY", "WEEKU", "WEEKV", "WEEKW"}) ||
      StartsWithAny(format, {"DDMMYY", "MMDDYY", "MMYY", "YYMM", "YYMON", "YYQ", "MONYY", "JULIAN",
                             "NLDATE", "EURDFDD", "EURDFDE", "EURDFMY", "E8601DA", "B8601DA",
                             "IS8601DA", "WEEKDAT", "WORDDAT"}))
    return Calendar{kStartOf1960, kSecondsPerDay};
  return std::nullopt;
}

}  // namespace

double Calendar::ToSeconds(double value) const {
  if (units_per_year == 0) return epoch + value * seconds_per_unit;
  if (!std::isfinite(value)) return value;
  namespace chrono = std::chrono;
  const double years = std::floor(std::clamp(value / units_per_year, -1959.0, 8000.0));
  const auto unit =
      static_cast<int>(std::clamp(value - years * units_per_year, 0.0, units_per_year - 1.0));
  const chrono::year_month_day new_year = chrono::year(1960 + static_cast<int>(years)) / 1 / 1;
  if (units_per_year == kWeeksPerYear)
    return SecondsAt(chrono::sys_days(new_year) + chrono::weeks(unit));
  return SecondsAt(new_year + chrono::months(unit * 12 / units_per_year));
}

std::optional<Calendar> CalendarOf(StatFormat file, std::string_view format) {
  constexpr double kGregorianReform = -141428 * kSecondsPerDay;
  if (file == StatFormat::kStata) return StataCalendar(format);
  if (file == StatFormat::kSas || file == StatFormat::kSasTransport) return SasCalendar(format);
  if (StartsWithAny(format,
                    {"DATE", "ADATE", "EDATE", "JDATE", "SDATE", "YMDHMS", "MOYR", "QYR", "WKYR"}))
    return Calendar{kGregorianReform, 1};
  return std::nullopt;
}

}  // namespace churnlab

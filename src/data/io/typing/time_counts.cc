#include "data/io/typing/time_counts.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/io/typing/duration_parser.h"
#include "data/io/typing/usual_values.h"
#include "data/table/cell_format.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

template <typename Predicate>
bool AllValues(std::span<const Entry> entries, Predicate holds) {
  const auto is_blank = [](const Entry& e) { return e.text.empty() || IsPlaceholder(e.text); };
  return !std::ranges::all_of(entries, is_blank) &&
         std::ranges::all_of(entries, [&](const Entry& e) { return is_blank(e) || holds(e); });
}

std::optional<double> CountIn(std::string_view text) {
  if (text.find_first_not_of("0123456789.,-") != std::string_view::npos) return std::nullopt;
  std::optional<ParsedNumber> count = ParseNumber(text, '.');
  if (!count) count = ParseNumber(text, ',');
  return count ? std::optional(count->value) : std::nullopt;
}

}  // namespace

bool AreDurations(std::span<const Entry> entries) {
  constexpr size_t kFewTerms = 20;
  const auto shows_it = [&](const Entry& e) {
    const bool clock = HasPart(e.text, ':');
    return e.stored_number || (entries.size() > kFewTerms &&
                               (clock ? ParseDuration(e.text) >= kSecondsPerDay
                                      : e.text.starts_with("PT") || HasPart(e.text, "DT") ||
                                            e.text.ends_with(" days")));
  };
  return AllValues(entries, [](const Entry& e) { return ParseDuration(e.text).has_value(); }) &&
         std::ranges::any_of(entries, shows_it);
}

bool AreCountedDates(std::span<const Entry> entries, const ColumnName& name) {
  const bool named = (name.HasWord({"date", "fecha", "datum", "tarih", "tarihi", "timestamp", "dob",
                                    "joined", "created"}) ||
                      name.EndsWithWord({"at", "on"}) || name.Contains({"日期", "日付"})) &&
                     !name.Contains({"todate"});
  bool shown = false;
  const auto is_date = [&](const Entry& entry) {
    const std::optional<double> count = CountIn(entry.text);
    if (count == 0.0) return true;
    const std::optional<double> date = count ? DateOfCount(*count) : std::nullopt;
    if (!date) return false;
    // A spreadsheet that rounds a long code leaves more zeros than this.
    shown = shown || named || std::fmod(*count, 1e7) != 0;
    return named || (*date == *count / 1000 && *date == std::floor(*date));
  };
  return AllValues(entries, is_date) && shown;
}

double DurationUnit(std::span<const Entry> entries, const ColumnSpec* saved) {
  double seconds_lead = 0;
  bool stored = false;
  for (const Entry& entry : entries) {
    const std::optional<double> seconds = ParseDuration(entry.text);
    stored = stored || entry.stored_number;
    if (!seconds || saved == nullptr || !saved->usual) continue;
    seconds_lead +=
        Misfit(*saved->usual, *seconds / kSecondsPerDay) - Misfit(*saved->usual, *seconds);
  }
  return (seconds_lead == 0 ? stored : seconds_lead > 0) ? 1 : kSecondsPerDay;
}

std::optional<double> CountedDate(std::string_view text, const ColumnSpec* saved) {
  constexpr double kTwentyYears = 20 * 365 * kSecondsPerDay;
  const std::optional<double> count = CountIn(text);
  const std::optional<double> date = count ? DateOfCount(*count) : std::nullopt;
  if (!date || saved == nullptr || !saved->usual) return date;
  const bool near =
      *date > saved->usual->low - kTwentyYears && *date < saved->usual->high + kTwentyYears;
  return near ? date : std::nullopt;
}

}  // namespace churnlab

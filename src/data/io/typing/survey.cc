#include "data/io/typing/survey.h"

#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

void AddStray(size_t index, const Entry& entry, Fit& fit) {
  if (IsPlaceholder(entry.text)) return;
  fit.strays.Add(index, entry);
  fit.strays_have_digits = fit.strays_have_digits || HasDigit(entry.text);
}

// Returns whether either notation read the cell.
bool Weigh(std::optional<double> first, std::optional<double> second, size_t index,
           const Entry& entry, Evidence& evidence) {
  if (first && !second) evidence.only_first.Add(index, entry);
  if (second && !first) evidence.only_second.Add(index, entry);
  if (first && second && *first != *second) evidence.ambiguous.Add(index, entry);
  return first || second;
}

}  // namespace

bool Fit::Convincing() const {
  if (!strays.any()) return true;
  // A few numbers beside "3+" or "none" are levels of a category.
  constexpr size_t kFewValues = 10;
  if (values.entries <= kFewValues)
    return values.entries >= 4 && strays.entries <= 2 && !strays_have_digits;
  return strays.entries <= 3 ||
         (5 * strays.entries <= values.entries && 5 * strays.rows <= values.rows);
}

void Evidence::Merge(const Evidence& other) {
  only_first.entries += other.only_first.entries;
  only_second.entries += other.only_second.entries;
}

NumberSurvey SurveyNumbers(std::span<const Entry> entries) {
  NumberSurvey survey;
  for (size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    if (entry.text.empty()) continue;
    const auto read = [&](char mark) -> std::optional<double> {
      const std::optional<ParsedNumber> number = ParseNumber(entry.text, mark);
      if (number && number->written_decimals > 0) survey.fractions = true;
      return number ? std::optional(number->value) : std::nullopt;
    };
    const std::optional<double> with_point = read('.');
    const bool marked =
        !entry.stored_number && entry.text.find_first_of(".,") != std::string_view::npos;
    if (Weigh(with_point, marked ? read(',') : with_point, i, entry, survey.marks)) {
      survey.fit.values.Add(i, entry);
      if (IsCode(entry.text)) survey.codes.Add(i, entry);
    } else {
      AddStray(i, entry, survey.fit);
    }
  }
  return survey;
}

DateSurvey SurveyDates(std::span<const Entry> entries) {
  DateSurvey survey;
  for (size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    if (entry.text.empty()) continue;
    const std::optional<WrittenDate> date = ScanDate(entry.text);
    const auto read = [&](DateOrder order) {
      return date ? ResolveDate(*date, order) : std::nullopt;
    };
    const bool year_last =
        Weigh(read(DateOrder::kDayFirst), read(DateOrder::kMonthFirst), i, entry, survey.orders);
    const bool year_first = read(DateOrder::kYearFirst).has_value();
    if (year_first && !year_last) survey.only_year_first.Add(i, entry);
    if (year_last && !year_first) survey.never_year_first.Add(i, entry);
    if (year_first || year_last) {
      survey.fit.values.Add(i, entry);
    } else {
      AddStray(i, entry, survey.fit);
    }
  }
  return survey;
}

}  // namespace churnlab

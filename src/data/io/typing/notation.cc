// How a ColumnReader settles what 1,234 and 01/02/2023 mean. Options come first, then the column's
// own cells, then the file's other columns and the training table; only then an assumption.

#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/typing/column_reader.h"
#include "data/io/typing/date_parser.h"
#include "data/io/typing/usual_values.h"
#include "data/table/cell_format.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

// The mark that gives numbers of the size that the training table had.
std::optional<char> FittingMark(std::span<const Entry> entries, const ColumnSpec& saved) {
  if (!saved.usual) return std::nullopt;
  double point_lead = 0;
  bool has_point = false;
  for (const Entry& entry : entries) {
    const std::optional<ParsedNumber> point = ParseNumber(entry.text, '.');
    const std::optional<ParsedNumber> comma = ParseNumber(entry.text, ',');
    if (entry.stored_number || !point || !comma || point->value == comma->value) continue;
    point_lead += Misfit(*saved.usual, comma->value) - Misfit(*saved.usual, point->value);
    has_point = HasPart(entry.text, '.');
  }
  if (point_lead != 0) return point_lead > 0 ? '.' : ',';
  // Both sizes fit. If training had no third decimal, the mark parts thousands.
  if (saved.decimals < 3) return has_point ? ',' : '.';
  return std::nullopt;
}

// A program that writes 1.250 with three decimals would write 820.000 too. So beside several
// numbers such as 820, the mark parts thousands.
bool ShowsThousands(std::span<const Entry> entries) {
  size_t bare = 0;
  bool padded = false;
  for (const Entry& entry : entries) {
    if (entry.stored_number || entry.text == "0") continue;
    const bool whole = IsAllDigits(entry.text);
    if (whole && entry.text.size() > 3) return false;
    bare += whole ? 1 : 0;
    padded = padded || (!whole && entry.text.ends_with('0'));
  }
  return padded && bare >= 5;
}

// The different days in a column whose cells can all be read in both orders, when read in one.
struct DateReading {
  DateReading(std::span<const Entry> entries, DateOrder order_read) : order(order_read) {
    for (const Entry& entry : entries) {
      const std::optional<WrittenDate> date = ScanDate(entry.text);
      if (const std::optional<double> seconds = date ? ResolveDate(*date, order) : std::nullopt)
        days.insert(*seconds - date->seconds_of_day);
    }
  }

  [[nodiscard]] bool AllOn(int day) const {
    return std::ranges::all_of(days, [&](double d) { return DayOfMonth(d) == day; });
  }

  // One day of each month, where the other order would give only the first twelve days of one
  // month. Within a year those may be real, unless they stop at just twelve or go by quarters.
  [[nodiscard]] bool IsMonthly() const {
    if (days.size() < 3 || !AllOn(DayOfMonth(*days.begin()))) return false;
    const auto year = [](double day) { return FormatDate(day, "%Y"); };
    const auto within_a_quarter = [](double a, double b) { return b - a < 88 * kSecondsPerDay; };
    return year(*days.begin()) != year(*days.rbegin()) || days.size() == 12 ||
           std::ranges::adjacent_find(days, within_a_quarter) == days.end();
  }

  [[nodiscard]] bool Within(const UsualValues& usual) const {
    return *days.begin() >= usual.low && *days.rbegin() < usual.high;
  }

  DateOrder order;
  std::set<double> days;
};

// The order of the only reading that passes the test.
template <typename Test>
std::optional<DateOrder> OnlyOrder(const DateReading& a, const DateReading& b, Test passes) {
  if (passes(a, b) == passes(b, a)) return std::nullopt;
  return passes(a, b) ? a.order : b.order;
}

DateOrder OrderOf(bool day_first) {
  return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

const char* OrderInWords(DateOrder order) {
  return order == DateOrder::kDayFirst ? "day first" : "month first";
}

}  // namespace

char ColumnReader::ChooseDecimalMark(const ReadOptions& options, const Evidence& file,
                                     const ColumnSpec* saved) {
  if (options.decimal) return *options.decimal;
  const Evidence& marks = numbers().marks;
  if (const std::optional<bool> point = marks.Verdict()) return *point ? '.' : ',';
  if (marks.only_first.any()) {
    const std::string mixture =
        fmt::format("Column {} mixes decimal marks, as in {} and {}", Quote(name()),
                    Example(marks.only_first), Example(marks.only_second));
    if (marks.ambiguous.any()) {
      Fail("{}, so {} may have decimals or thousands. Correct it, or pass [[decimal]].", mixture,
           Example(marks.ambiguous));
    }
    doubts_.push_back(mixture + Message(". Check it, or pass [[decimal]]."));
    return marks.only_first.rows >= marks.only_second.rows ? '.' : ',';
  }
  const std::optional<bool> file_point = file.Verdict();
  // Between commas, another column's 1,2 may as well be a list.
  const bool doubtful =
      file_point == false && table_.origin().delimiter == ',' && marks.ambiguous.any();
  if (file_point && !doubtful) return *file_point ? '.' : ',';
  if (saved != nullptr && marks.ambiguous.any()) {
    if (const std::optional<char> mark = FittingMark(entries_, *saved)) return *mark;
  }
  if (saved != nullptr && saved->decimal_comma) return ',';
  if (!marks.ambiguous.any()) return '.';

  // Semicolons stand between cells where the comma is the decimal mark, and money has no third
  // decimal.
  const std::string_view example = entries_[marks.ambiguous.first].text;
  const bool semicolons = table_.origin().delimiter == ';';
  const bool has_comma = HasPart(example, ',');
  const bool money = example.find_first_not_of("0123456789.,+-% ") != std::string_view::npos;
  if (saved == nullptr && ShowsThousands(entries_)) return has_comma ? '.' : ',';
  const char mark =
      saved == nullptr && (doubtful || (semicolons && has_comma != money)) ? ',' : '.';
  if (doubtful || semicolons || has_comma) {
    doubts_.push_back(Message(
        "Column {}: nothing in it shows whether {} has decimals or thousands. The decimal mark is "
        "taken to be a {}; [[decimal]] overrules this.",
        Quote(name()), Example(marks.ambiguous), mark == '.' ? "point" : "comma"));
  }
  return mark;
}

void ColumnReader::ChooseDateOrder(const ReadOptions& options, const Evidence& file,
                                   const ColumnSpec* saved, ColumnSpec& spec) {
  const std::optional<DateOrder> settled =
      options.date_order ? options.date_order : SettledDateOrder(saved);
  spec.date_order_guessed = !settled;
  spec.date_order = settled ? *settled : GuessDateOrder(file, saved);
}

std::optional<DateOrder> ColumnReader::SettledDateOrder(const ColumnSpec* saved) {
  const DateSurvey& survey = dates();
  const Evidence& orders = survey.orders;
  const bool saved_year_first = saved != nullptr && saved->date_pattern.starts_with("%y");
  if ((survey.only_year_first.any() || saved_year_first) && !survey.never_year_first.any())
    return DateOrder::kYearFirst;
  std::optional<DateOrder> trained;
  if (saved != nullptr && saved->date_order != DateOrder::kYearFirst) trained = saved->date_order;
  if (const std::optional<bool> day_first = orders.Verdict()) {
    const DateOrder order = OrderOf(*day_first);
    if (trained && order != *trained) {
      doubts_.push_back(
          Message("Column {} was {} at training, but is read {} here because of {}. "
                  "[[date-order]] overrules this.",
                  Quote(name()), OrderInWords(*trained), OrderInWords(order),
                  Example(*day_first ? orders.only_first : orders.only_second)));
    }
    return order;
  }
  if (orders.only_first.any()) {
    Fail(
        "Column {} mixes day-first dates such as {} with month-first ones such as {}. Correct "
        "them, or pass [[date-order]] to read one kind and treat the other as missing.",
        Quote(name()), Example(orders.only_first), Example(orders.only_second));
  }
  // Dates that show their own order say nothing about how a later batch is written.
  if (!orders.ambiguous.any())
    return trained.value_or(survey.never_year_first.any() ? DateOrder::kDayFirst
                                                          : DateOrder::kYearFirst);

  const DateReading day_first(entries_, DateOrder::kDayFirst);
  const DateReading month_first(entries_, DateOrder::kMonthFirst);
  const auto only = [&](const auto& test) { return OnlyOrder(day_first, month_first, test); };
  const UsualValues* usual = saved != nullptr && saved->usual ? &*saved->usual : nullptr;
  std::optional<DateOrder> order;
  if (usual != nullptr) order = only([&](auto& one, auto&) { return one.AllOn(usual->day); });
  if (!order) order = trained;
  if (!order) order = only([](auto& one, auto&) { return one.IsMonthly(); });
  if (order || usual == nullptr) return order;
  // A later table may well have later dates, so it takes several of those to count against an
  // order.
  return only([&](auto& one, auto& other) {
    return one.Within(*usual) &&
           (*other.days.begin() < usual->low || (other.days.size() >= 5 && !other.Within(*usual)));
  });
}

DateOrder ColumnReader::GuessDateOrder(const Evidence& file, const ColumnSpec* saved) {
  const std::string doubt =
      fmt::format("Column {}: nothing in it shows the order of day and month in {}", Quote(name()),
                  Example(dates().orders.ambiguous));
  if (saved != nullptr && saved->role == Role::kFeature && !file.Verdict())
    Fail("{}, and the training table does not settle it. Pass [[date-order=dmy]] or mdy.", doubt);
  const DateReading month_first(entries_, DateOrder::kMonthFirst);
  const DateOrder order =
      OrderOf(file.Verdict().value_or(month_first.days.size() < 2 || !month_first.AllOn(1)));
  doubts_.push_back(
      Message("{}. It is read {}; [[date-order]] overrules this.", doubt, OrderInWords(order)));
  return order;
}

}  // namespace churnlab

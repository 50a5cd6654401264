// How a ColumnReader settles what 1,234 and 01/02/2023 mean. Options come first, then the column's
// own cells, then the file's other columns and the training table; only then an assumption.

#include "base/fail.h"
#include "base/text.h"
#include "io/typing/column_reader.h"

namespace churnlab {

char ColumnReader::ChooseDecimalMark(const ReadOptions& options, const Evidence& file,
                                     const ColumnSpec* saved) {
  if (options.decimal) return *options.decimal;
  const Evidence& marks = numbers().marks;
  if (const std::optional<bool> point = marks.Verdict()) return *point ? '.' : ',';
  if (marks.only_first.any()) {
    doubts_.push_back(
        fmt::format("Column {} mixes decimal marks, as in {} and {}. Check it, or pass --decimal.",
                    Quote(name()), Example(marks.only_first), Example(marks.only_second)));
    return marks.only_first.rows >= marks.only_second.rows ? '.' : ',';
  }
  const std::optional<bool> file_point = file.Verdict();
  // Between commas, another column's 1,2 may as well be a list.
  const bool doubtful =
      file_point == false && table_.origin().delimiter == ',' && marks.ambiguous.any();
  if (file_point && !doubtful) return *file_point ? '.' : ',';
  if (saved != nullptr && saved->decimal_comma) return ',';
  if (!marks.ambiguous.any()) return '.';

  // Semicolons stand between cells where the comma is the decimal mark, and money has no third
  // decimal.
  const std::string_view example = entries_[marks.ambiguous.first].text;
  const bool semicolons = table_.origin().delimiter == ';';
  const bool has_comma = example.find(',') != std::string_view::npos;
  const bool money = example.find_first_not_of("0123456789.,+-% ") != std::string_view::npos;
  const char mark =
      saved == nullptr && (doubtful || (semicolons && has_comma != money)) ? ',' : '.';
  if (doubtful || semicolons || has_comma) {
    doubts_.push_back(fmt::format(
        "Column {}: nothing in it shows whether {} has decimals or thousands. The decimal mark is "
        "taken to be a {}; --decimal overrules this.",
        Quote(name()), Example(marks.ambiguous), mark == '.' ? "point" : "comma"));
  }
  return mark;
}

DateOrder ColumnReader::ChooseDateOrder(const ReadOptions& options, const Evidence& file,
                                        const ColumnSpec* saved) {
  if (options.date_order) return *options.date_order;
  const DateSurvey& survey = dates();
  const Evidence& orders = survey.orders;
  const auto order_of = [](bool day_first) {
    return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  };
  const auto words = [](DateOrder order) {
    return order == DateOrder::kDayFirst ? "day first" : "month first";
  };

  const bool saved_year_first = saved != nullptr && saved->date_pattern.starts_with("%y");
  if ((survey.only_year_first.any() || saved_year_first) && !survey.never_year_first.any())
    return DateOrder::kYearFirst;
  std::optional<DateOrder> trained;
  if (saved != nullptr && saved->date_order != DateOrder::kYearFirst) trained = saved->date_order;
  if (const std::optional<bool> day_first = orders.Verdict()) {
    const DateOrder order = order_of(*day_first);
    if (trained && order != *trained) {
      doubts_.push_back(
          fmt::format("Column {} was {} at training, but is read {} here because of {}. "
                      "--date-order overrules this.",
                      Quote(name()), words(*trained), words(order),
                      Example(*day_first ? orders.only_first : orders.only_second)));
    }
    return order;
  }
  if (orders.only_first.any()) {
    Fail(
        "Column {} mixes day-first dates such as {} with month-first ones such as {}. Correct "
        "them, or pass "
        "--date-order to read one kind and treat the other as missing.",
        Quote(name()), Example(orders.only_first), Example(orders.only_second));
  }
  if (trained) return *trained;
  // Dates that show their own order say nothing about how a later batch is written.
  if (!orders.ambiguous.any())
    return survey.never_year_first.any() ? DateOrder::kDayFirst : DateOrder::kYearFirst;
  const DateOrder order = order_of(file.Verdict().value_or(true));
  doubts_.push_back(
      fmt::format("Column {}: nothing in it shows the order of day and month in {}. It is read {}; "
                  "--date-order overrules this.",
                  Quote(name()), Example(orders.ambiguous), words(order)));
  return order;
}

}  // namespace churnlab

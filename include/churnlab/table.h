#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace churnlab {

enum class ColumnType { kNumber, kCategory, kDate, kText };

// Free text and the time column are shown to users as "dropped": neither is a feature.
enum class Role { kFeature, kTarget, kId, kPersonal, kLeak, kConstant, kDropped, kFreeText, kTime };

enum class DateOrder { kDayFirst, kMonthFirst, kYearFirst };

[[nodiscard]] std::string_view Name(ColumnType type);
[[nodiscard]] std::string_view Name(Role role);

// Roughly where most of a column's values lay. It settles what 6.915 and 04/01/2021 mean in a later
// table.
struct UsualValues {
  // Powers of ten around the size of numbers, or the starts of months around dates.
  double low = 0;
  double high = 0;
  // The day of the month on which every date fell; 0 if there was no such day.
  int day = 0;

  bool operator==(const UsualValues&) const = default;
};

// How to read and write one column.
struct ColumnSpec {
  std::string name{};
  ColumnType type = ColumnType::kNumber;
  Role role = Role::kFeature;

  // Categories: the level of each code.
  std::vector<std::string> levels{};
  // By the code that an SPSS, Stata or SAS file stored, its label. Another export may hold either.
  std::map<std::string, std::string, std::less<>> value_labels{};

  // Numbers: the most decimals that a value needs, how many every cell was written with (0 if they
  // differed), and whether the mark was a comma.
  int decimals = 0;
  int padded_decimals = 0;
  bool decimal_comma = false;

  // Dates: the written form, such as "%d/%m/%Y", and how to read 01/02/03.
  std::string date_pattern = "%Y-%m-%d";
  DateOrder date_order = DateOrder::kDayFirst;

  // Numbers and dates, if there were enough of them.
  std::optional<UsualValues> usual{};
  // The column's own cells did not settle `date_order`. It is not saved in models.
  bool date_order_guessed = false;

  bool operator==(const ColumnSpec&) const = default;
};

struct Schema {
  std::vector<ColumnSpec> columns{};
  // Cell texts that the user declared to mean "missing".
  std::vector<std::string> missing{};
};

inline constexpr int32_t kMissingCode = -1;

// One of the three arrays holds the cells, according to the type.
struct Column {
  ColumnSpec spec{};
  // Numbers, and dates as seconds since 1970. NaN where missing.
  std::vector<double> numbers{};
  // Categories, as indices into `spec.levels`, or kMissingCode.
  std::vector<int32_t> codes{};
  // Text. Empty where missing.
  std::vector<std::string> texts{};
  // In a TableSource's batch, the missing cells that held something, such as a new level.
  size_t unread = 0;

  [[nodiscard]] bool IsNumeric() const {
    return spec.type == ColumnType::kNumber || spec.type == ColumnType::kDate;
  }
  [[nodiscard]] size_t size() const { return numbers.size() + codes.size() + texts.size(); }
  [[nodiscard]] bool IsMissing(size_t row) const {
    if (IsNumeric()) return std::isnan(numbers[row]);
    return spec.type == ColumnType::kCategory ? codes[row] == kMissingCode : texts[row].empty();
  }
  // The cell as a file would hold it; empty if missing.
  [[nodiscard]] std::string Text(size_t row) const;
};

// Columns of equal length.
struct Table {
  // What messages call the table, such as its file's name.
  std::string name{};
  std::vector<Column> columns{};
  // As in Schema.
  std::vector<std::string> missing{};
  // The column that the file itself names as its case weights, as SPSS does. Empty if none.
  std::string weight{};

  [[nodiscard]] size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  // The column of that name or else, if there is only one, of that name in another letter case.
  [[nodiscard]] std::optional<size_t> Find(std::string_view column) const;
  // Throws InputError, listing the columns, if there is none.
  [[nodiscard]] const Column& Get(std::string_view column) const;
};

// Rows too many to hold at once.
class TableSource {
 public:
  virtual ~TableSource() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  // How far ForEachBatch has come, from 0 to 1; always 0 if the source cannot tell.
  [[nodiscard]] virtual double FractionRead() const { return 0; }
  // Whether these are only some rows of a table, which need not look like the whole.
  [[nodiscard]] virtual bool IsPiece() const { return false; }
  // Hands over the rows in order, in batches typed and coded as `schema` says. A level that the
  // schema lacks is missing, except in the target, whose levels are each batch's own. Features must
  // be present; other columns that are absent are left out of the batches. `consume` gets one
  // batch at a time, though not always on the calling thread.
  virtual void ForEachBatch(const Schema& schema,
                            const std::function<void(const Table&)>& consume) = 0;
};

class TableSink {
 public:
  virtual ~TableSink() = default;
  // Every batch has the columns of the first.
  virtual void Write(const Table& batch) = 0;
};

}  // namespace churnlab

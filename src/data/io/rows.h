#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "churnlab/io.h"
#include "data/table/cell_format.h"

// Every format is reduced to a header and cells. A cell is text, to be parsed, unless the format
// stored a number or a date.
namespace churnlab {

class RawColumn;

struct Cell {
  enum class Kind : uint8_t { kText, kNumber, kDate };

  // NaN is a blank, and -0 is 0. A date is in seconds since 1970.
  static Cell Number(double number) {
    return std::isnan(number) ? Cell{} : Cell{{}, true, Kind::kNumber, number + 0.0};
  }
  static Cell Date(double seconds) {
    return std::isfinite(seconds) ? Cell{{}, false, Kind::kDate, WithinCalendar(seconds)} : Cell{};
  }
  [[nodiscard]] bool blank() const { return kind == Kind::kText && text.empty(); }

  // Trimmed. Only kText has any.
  std::string_view text{};
  // The format stored a number, so any text has a decimal point, whatever the column's others use.
  // A duration that a format stored arrives in ISO form, and has this set if it is kept in seconds.
  bool stored_number = false;
  Kind kind = Kind::kText;
  double value = 0;
};

// A whole number this large may be a code, and a double may not hold it, so it travels as text.
inline constexpr double kSmallestCode = 1e15;

// Value labels of SPSS, Stata and SAS files, by the value's text.
using ValueLabels = decltype(ColumnSpec::value_labels);

// Where rows come from, for messages and for hints about notation.
struct Origin {
  std::string name{};
  // What positions count: "line" or "row".
  std::string unit = "row";
  char delimiter = '\0';
  // A number is never a date that has lost its format.
  bool keeps_dates = false;

  [[nodiscard]] std::string At(size_t position) const {
    return name + ", " + unit + " " + std::to_string(position);
  }
};

struct Header {
  Origin origin{};
  // As written: they may be empty or repeat.
  std::vector<std::string> names{};
  // Empty, or one for each column.
  std::vector<ValueLabels> labels{};
  // As in Table.
  std::string weight{};
};

// Rows from a source that keeps them by column.
struct ColumnBatch {
  size_t columns;
  size_t rows;
  size_t first_position;
  // Adds a column's cells to `to`. It may run for several columns at once.
  std::function<void(size_t column, RawColumn& to)> append;
};

class RowHandler {
 public:
  virtual ~RowHandler() = default;
  virtual void OnHeader(Header header) = 0;
  // One cell for each name, valid during the call only.
  virtual void OnRow(std::span<const Cell> cells, size_t position) = 0;
  // Unless a handler does better, this calls OnRow for each row.
  virtual void OnColumns(const ColumnBatch& batch);
  // The share of the source read so far, from formats that can tell.
  virtual void OnProgress(double fraction) = 0;
};

struct ReadJob {
  const std::string& location;
  const ReadOptions& options;
  Context& context;
  RowHandler& handler;
  // A list of names: its first row may be data, no sheet may be passed over, and the options that
  // pick a sheet or a header are not the user's to give.
  bool is_list = false;
  // The columns that a model needs, when the rows are for it.
  std::span<const std::string> needed{};
};

// Recognises the format and reads it to the end.
void ReadRows(const ReadJob& job);

// The same for a table in memory.
void ReadFromMemory(const Table& table, RowHandler& handler);

using RowReader = std::function<void(const ReadJob&)>;

// As in churnlab/io.h, for rows that `read` gives. Messages call them `location`.
Table ReadTable(const RowReader& read, const std::string& location, const ReadOptions& options,
                Context& context);
Table ReadList(const RowReader& read, const std::string& location, const ReadOptions& options,
               Context& context);
std::unique_ptr<TableSource> OpenTable(RowReader read, const std::string& location,
                                       const ReadOptions& options, Context& context);

// A decimal type pads its values to its scale, which would change an identifier: 1000.0000.
std::string_view WithoutZeroFraction(std::string_view decimal);

// The double that a float stands for: 29.85, and not 29.850000381469727.
double Widen(float value);

// What a table calls a column with this heading, unless another has the same.
std::string HeadingName(std::string_view heading);

// What messages call a location. It never holds a password.
std::string LocationName(const std::string& location);

}  // namespace churnlab

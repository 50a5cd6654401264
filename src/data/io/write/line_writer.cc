#include "data/io/write/line_writer.h"

#include <array>
#include <cmath>
#include <unordered_map>

#include "data/io/formula_guard.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

// An amount such as -5.62 may be carried as text. In +4915112345678 the sign is part of the text.
bool IsSignedAmount(std::string_view cell) {
  constexpr size_t kShortestPhoneNumber = 8;
  const bool has_decimals = cell.find_first_of(".,") != std::string_view::npos;
  return (cell[0] == '-' ||
          (cell[0] == '+' && (has_decimals || cell.size() < kShortestPhoneNumber))) &&
         (ParseNumber(cell, '.') || ParseNumber(cell, ','));
}

class LineWriter {
 public:
  LineWriter(const Table& table, char delimiter, const WriteOptions& options)
      : table_(table),
        delimiter_(delimiter),
        raw_text_(options.raw_text),
        dates_(table.columns.size()) {}

  void AddNames() {
    for (const Column& column : table_.columns) AddCell(column.spec.name);
    text_.back() = '\n';
  }

  void AddRow(size_t row) {
    for (size_t i = 0; i < table_.columns.size(); ++i) {
      const Column& column = table_.columns[i];
      if (column.IsMissing(row)) {
        AddCell("");
      } else if (column.spec.type == ColumnType::kText) {
        AddCell(column.texts[row]);
      } else if (column.spec.type == ColumnType::kCategory) {
        AddCell(column.spec.levels[column.codes[row]]);
      } else if (column.spec.type == ColumnType::kDate) {
        const auto [known, fresh] = dates_[i].try_emplace(column.numbers[row]);
        AddCell(fresh ? known->second = column.Text(row) : known->second);
      } else if (!AddPlainNumber(column, row)) {
        AddCell(column.Text(row));
      }
    }
    text_.back() = '\n';
  }

  std::string Take() { return std::move(text_); }

 private:
  // Writes what Column::Text would, several times faster. Returns false, having written nothing,
  // unless the cell is a number of few digits that the column's decimals give exactly.
  bool AddPlainNumber(const Column& column, size_t row) {
    constexpr std::array<int64_t, 9> kScales = {1,       10,        100,        1000,       10'000,
                                                100'000, 1'000'000, 10'000'000, 100'000'000};
    const ColumnSpec& spec = column.spec;
    const int decimals = spec.padded_decimals > 0 ? spec.padded_decimals : spec.decimals;
    if (decimals >= std::ssize(kScales)) return false;
    const double value = column.numbers[row];
    const auto scale = static_cast<double>(kScales[decimals]);
    if (!(std::abs(value) * scale < 1e15)) return false;
    auto digits = static_cast<uint64_t>(static_cast<int64_t>(2 * std::abs(value) * scale) + 1) / 2;
    if (static_cast<double>(digits) / scale != std::abs(value)) return false;
    std::array<char, 24> cell{};
    char* first = cell.end();
    *--first = delimiter_;
    const char* const empty = first;
    for (int place = 0; place < decimals; ++place, digits /= 10) {
      if (digits % 10 != 0 || first != empty || spec.padded_decimals > 0)
        *--first = static_cast<char>('0' + digits % 10);
    }
    if (first != empty) *--first = '.';
    do {
      *--first = static_cast<char>('0' + digits % 10);
    } while ((digits /= 10) > 0);
    if (value < 0) *--first = '-';
    text_.append(first, cell.end() - first);
    return true;
  }

  void AddCell(std::string_view cell) {
    // A line with nothing on it would be skipped by whoever reads the file.
    uint8_t special = cell.empty() && table_.columns.size() == 1 ? 1 : 0;
    for (const char c : cell)
      special |= c == delimiter_ || c == '"' || c == '\n' || c == '\r' ? 1 : 0;
    if (special != 0) text_ += '"';
    if (!raw_text_ && LooksLikeFormula(cell) && !IsSignedAmount(cell)) text_ += '\'';
    if (special != 0) {
      for (const char c : cell) text_.append(c == '"' ? 2 : 1, c);
      text_ += '"';
    } else {
      text_ += cell;
    }
    text_ += delimiter_;
  }

  const Table& table_;
  char delimiter_;
  bool raw_text_;
  // By column, the dates written so far. There are often only a few.
  std::vector<std::unordered_map<double, std::string>> dates_;
  std::string text_;
};

}  // namespace

std::string HeaderLine(const Table& table, char delimiter, const WriteOptions& options) {
  LineWriter line(table, delimiter, options);
  if (!table.columns.empty()) line.AddNames();
  return line.Take();
}

std::string RowLines(const Table& table, size_t first, size_t end, char delimiter,
                     const WriteOptions& options) {
  LineWriter lines(table, delimiter, options);
  for (size_t row = first; row < end; ++row) lines.AddRow(row);
  return lines.Take();
}

}  // namespace churnlab

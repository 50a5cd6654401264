#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/io/rows.h"

namespace churnlab {

// Splits text into records of cells, as RFC 4180 has it, but with any delimiter and line ending,
// spaces allowed around quotes, and a quote inside an unquoted cell taken as it is.
class CsvTokenizer {
 public:
  // `more` appends to the text, and returns false when there is no more. Without it, `text` is all.
  CsvTokenizer(Origin origin, std::string text, std::function<bool(std::string&)> more = {});

  // Moves to the next record. Returns false at the end.
  bool Next();
  // Valid until the next call of Next().
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  // The line on which the record starts.
  [[nodiscard]] size_t line() const { return line_; }

 private:
  // These return the place after what they scanned, or null if the text ran out too soon.
  const char* ScanRecord();
  const char* ScanPlain(const char* start);
  const char* ScanQuoted(const char* quote);
  void CheckSize(size_t bytes) const;
  void Unescape(Cell& cell);

  Origin origin_;
  std::string text_;
  std::function<bool(std::string&)> more_;
  bool ended_ = false;
  size_t position_ = 0;
  size_t line_ = 0;
  // Line breaks inside the record's cells.
  size_t inner_breaks_ = 0;
  std::array<bool, 256> ends_cell_{};
  std::vector<Cell> cells_;
  // Cells that hold doubled quotes or a carriage return.
  std::vector<size_t> escaped_;
};

// The delimiter, of comma, semicolon, tab and pipe, that best explains the start of a file.
// Nothing if few lines hold any.
std::optional<char> GuessDelimiter(const std::string& start);

}  // namespace churnlab

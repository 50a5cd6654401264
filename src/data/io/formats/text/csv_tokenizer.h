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
  [[nodiscard]] size_t next_line() const { return line_ + 1 + inner_breaks_; }
  [[nodiscard]] char delimiter() const { return origin_.delimiter; }

  // For reading records in another way: the bytes passed so far; at least `bytes` of what follows,
  // if there is so much; and passing over whole lines of that.
  [[nodiscard]] size_t offset() const { return dropped_ + position_; }
  std::string_view Ahead(size_t bytes);
  void Skip(size_t bytes, size_t lines);

 private:
  // These return the place after what they scanned, or null if the text ran out too soon.
  const char* ScanRecord();
  const char* ScanPlain(const char* start);
  const char* ScanQuoted(const char* quote);
  void DropPassedText();
  void CheckSize(size_t bytes) const;
  void Unescape(Cell& cell);

  Origin origin_;
  std::string text_;
  std::function<bool(std::string&)> more_;
  bool ended_ = false;
  size_t dropped_ = 0;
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

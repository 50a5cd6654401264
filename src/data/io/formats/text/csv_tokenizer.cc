#include "data/io/formats/text/csv_tokenizer.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/io/formats/text/text_stream.h"
#include "data/io/formula_guard.h"

namespace churnlab {

CsvTokenizer::CsvTokenizer(Origin origin, std::string text, std::function<bool(std::string&)> more)
    : origin_(std::move(origin)), text_(std::move(text)), more_(std::move(more)) {
  // The text holds no NUL but the string's own terminator, which so ends every scan.
  for (const char c : {origin_.delimiter, '\n', '\r', '\0'})
    ends_cell_[static_cast<uint8_t>(c)] = true;
}

bool CsvTokenizer::Next() {
  line_ = next_line();
  while (!(ended_ && position_ == text_.size())) {
    if (const char* end = ScanRecord()) {
      position_ = end - text_.data();
      for (const size_t index : escaped_) Unescape(cells_[index]);
      return true;
    }
    DropPassedText();
    RequireLineLength(text_.size(), origin_, line_);
    ended_ = !more_ || !more_(text_);
  }
  return false;
}

void CsvTokenizer::DropPassedText() {
  dropped_ += position_;
  text_.erase(0, std::exchange(position_, 0));
}

std::string_view CsvTokenizer::Ahead(size_t bytes) {
  DropPassedText();
  while (!ended_ && text_.size() < bytes) ended_ = !more_ || !more_(text_);
  return text_;
}

void CsvTokenizer::Skip(size_t bytes, size_t lines) {
  position_ += bytes;
  line_ += lines + std::exchange(inner_breaks_, 0);
}

const char* CsvTokenizer::ScanRecord() {
  cells_.clear();
  escaped_.clear();
  inner_breaks_ = 0;
  const char* at = text_.data() + position_;
  for (;; ++at) {
    const char* first = at;
    while (*first == ' ' && origin_.delimiter != ' ') ++first;
    at = *first == '"' ? ScanQuoted(first) : ScanPlain(first);
    if (at == nullptr) return nullptr;
    if (*at != origin_.delimiter) break;
    if (cells_.size() >= kMaxColumns) {
      Fail("{}: there are more than {} columns, which is the limit.", origin_.At(line_),
           Grouped(kMaxColumns));
    }
  }
  while (at[0] == '\r' && at[1] == '\r' && at[2] == '\n') ++at;  // Text mode on top of CRLF.
  if (*at == '\0' || (at[0] == '\r' && at[1] == '\0')) {
    return ended_ ? text_.data() + text_.size() : nullptr;
  }
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

const char* CsvTokenizer::ScanPlain(const char* start) {
  const char* end = start;
  while (!ends_cell_[static_cast<uint8_t>(*end)]) ++end;
  CheckSize(end - start);
  cells_.push_back({WithoutFormulaGuard(Trim({start, end}))});
  return end;
}

const char* CsvTokenizer::ScanQuoted(const char* quote) {
  const char* close = quote + 1;
  size_t breaks = 0;
  bool escaped = false;
  for (; *close != '\0' && (*close != '"' || close[1] == '"'); ++close) {
    if (*close == '\n' || (*close == '\r' && close[1] != '\n')) ++breaks;
    if (*close == '"' || *close == '\r') escaped = true;
    if (*close == '"') ++close;
  }
  const std::string_view content(quote + 1, close);
  CheckSize(content.size());
  if (*close == '\0') {
    if (!ended_) return nullptr;
    Fail("{}: a quote opens here and is never closed. The file may be cut short.",
         origin_.At(line_ + inner_breaks_));
  }
  const char* end = close + 1;
  while (*end == ' ' && origin_.delimiter != ' ') ++end;
  if (!ends_cell_[static_cast<uint8_t>(*end)]) {
    // As in: "Big" Joe. Had the quotes hidden a delimiter or a line, cells would be lost.
    if (breaks == 0 && !HasPart(content, origin_.delimiter)) {
      return ScanPlain(quote);
    }
    Fail("{}: text follows the closing quote of {}. Write a quote inside a quoted cell twice.",
         origin_.At(line_ + inner_breaks_), Quote(Shorten(content, 40)));
  }
  if (escaped) escaped_.push_back(cells_.size());
  inner_breaks_ += breaks;
  cells_.push_back({WithoutFormulaGuard(Trim(content))});
  return end;
}

void CsvTokenizer::CheckSize(size_t bytes) const {
  if (bytes <= kMaxCellBytes) return;
  Fail("{}: a cell is over {} MB, which is the limit. Check for an unclosed quote.",
       origin_.At(line_ + inner_breaks_), kMaxCellBytes >> 20);
}

// Halves doubled quotes, and makes every line break "\n", so that a level does not depend on the
// file's line endings.
void CsvTokenizer::Unescape(Cell& cell) {
  char* const begin = text_.data() + (cell.text.data() - text_.data());
  char* out = begin;
  for (size_t i = 0; i < cell.text.size(); ++i) {
    const char c = cell.text[i];
    if (c == '"' || (c == '\r' && cell.text.substr(i).starts_with("\r\n"))) ++i;
    *out++ = c == '\r' ? '\n' : c;
  }
  cell.text = {begin, out};
}

// Scores each by its longest run of records with one width. Titles break the run of a wrong
// delimiter, and so does a header above decimal commas.
std::optional<char> GuessDelimiter(const std::string& start) {
  constexpr size_t kRecords = 200;
  std::optional<char> best;
  std::pair<size_t, bool> best_score{0, false};
  for (const char delimiter : {'\t', ';', '|', ','}) {
    CsvTokenizer records({.delimiter = delimiter}, start);
    size_t longest = 0;
    size_t filled = 0;
    size_t split = 0;
    bool quotes_fit = true;
    try {
      for (size_t run = 0, width = 0; filled < kRecords && records.Next();) {
        const std::span<const Cell> cells = records.cells();
        if (cells.size() == 1 && cells[0].text.empty()) continue;
        run = std::exchange(width, cells.size()) == cells.size() ? run + 1 : 1;
        if (width > 1) longest = std::max(longest, run);
        ++filled;
        split += width > 1 ? 1 : 0;
        quotes_fit = quotes_fit && !cells[0].text.starts_with('"');
      }
    } catch (const InputError&) {
      // The sample may end inside quotes. A real fault is reported when the file is read.
    }
    if (const std::pair score(longest, quotes_fit); 4 * split > filled && score > best_score) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

}  // namespace churnlab

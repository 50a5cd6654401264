// Weka's attribute-relation file format, with dense or sparse rows.

#include <charconv>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/io/formats/record.h"
#include "data/io/formats/text/text_formats.h"

namespace churnlab {
namespace {

// The words of one line. Commas and white space part them, and % starts a comment.
class ArffLine {
 public:
  ArffLine(std::string_view text, const Origin& origin, size_t number)
      : rest_(text), origin_(origin), number_(number) {}

  bool AtEnd() {
    TakeWhile(rest_, [](char c) { return c == ' ' || c == '\t'; });
    return rest_.empty() || rest_.front() == '%';
  }

  bool Accept(char mark) { return !AtEnd() && TakePrefix(rest_, {&mark, 1}); }

  // Empty for a bare ?, which is a missing value. Some programs leave spaces unquoted, so they are
  // kept if `spaced`.
  std::string Word(bool spaced = false) {
    if (AtEnd()) Refuse("the line ends too soon");
    std::string word;
    if (const char quote = rest_.front(); quote == '\'' || quote == '"') {
      size_t at = 1;
      for (; at < rest_.size() && rest_[at] != quote; ++at) {
        const bool escaped = rest_[at] == '\\' && at + 1 < rest_.size();
        const char c = rest_[escaped ? ++at : at];
        word += escaped && (c == 'n' || c == 'r') ? '\n' : escaped && c == 't' ? '\t' : c;
      }
      if (at == rest_.size()) Refuse("a quote is never closed");
      rest_.remove_prefix(at + 1);
    } else {
      word = Trim(TakeWhile(rest_, [&](char c) {
        return c != ',' && c != '{' && c != '}' && c != '\t' && (spaced || c != ' ');
      }));
      if (word.empty() && !rest_.starts_with(',')) Refuse("a value is missing");
      if (spaced) word = word.substr(0, word.find(" %"));
      if (word == "?") word.clear();
    }
    Accept(',');
    return std::string(Trim(word));
  }

  [[nodiscard]] bool HasCommas() const { return HasPart(rest_, ','); }
  [[noreturn]] void Refuse(std::string_view fault) const {
    Fail("{}: {}. Correct the ARFF file.", origin_.At(number_), fault);
  }

 private:
  std::string_view rest_;
  const Origin& origin_;
  size_t number_;
};

class ArffReader {
 public:
  ArffReader(TextStream& text, const ReadJob& job)
      : text_(text), job_(job), header_{.origin = {.name = text.name(), .unit = "line"}} {}

  void Read() {
    bool in_data = false;
    while (const std::optional<std::string_view> text = text_.NextLine()) {
      ArffLine line(*text, header_.origin, text_.line());
      if (line.AtEnd()) continue;
      if (in_data) {
        ReadRow(line);
      } else if (const std::string keyword = Fold(line.Word()); keyword == "@attribute") {
        ReadAttribute(line);
      } else if (keyword == "@data") {
        job_.handler.OnHeader(header_);
        in_data = true;
      } else if (keyword != "@relation") {
        line.Refuse("expected @attribute or @data, found " + Quote(keyword));
      }
    }
    if (!in_data) Fail("{} has no @data line. The file may be cut short.", text_.name());
  }

 private:
  void ReadAttribute(ArffLine& line) {
    if (header_.names.size() == kMaxColumns)
      line.Refuse(fmt::format("the limit is {} columns", Grouped(kMaxColumns)));
    const size_t column = header_.names.size();
    header_.names.push_back(line.Word());
    ValueLabels& labels = header_.labels.emplace_back();
    if (line.Accept('{')) {
      const bool spaced = line.HasCommas();
      zeros_.Set(column, "", false);
      for (bool first = true; !line.Accept('}'); first = false) {
        const std::string level = line.Word(spaced);
        if (first) zeros_.Set(column, level, false);
        // A code that is its own label is not taken for a number.
        if (IsAllDigits(level)) labels.emplace(level, level);
      }
      return;
    }
    const std::string type = Fold(line.Word());
    if (type == "relational") line.Refuse("a relational attribute holds a table in each cell");
    const bool numeric = !IsOneOf(type, {"string", "date"});
    zeros_.Set(column, numeric ? "0" : "", numeric);
  }

  void ReadRow(ArffLine& line) {
    const size_t width = header_.names.size();
    Record row = zeros_;
    if (line.Accept('{')) {
      while (!line.Accept('}')) {
        const std::string index = line.Word();
        size_t column = width;
        if (IsAllDigits(index)) std::from_chars(index.data(), index.data() + index.size(), column);
        if (column >= width) line.Refuse("there is no attribute " + Quote(index));
        row.texts[column] = line.Word(/*spaced=*/true);
      }
      line.Accept(',');
    } else {
      const bool spaced = line.HasCommas();
      for (std::string& cell : row.texts) cell = line.Word(spaced);
    }
    if (line.Accept('{')) line.Refuse("the row has a weight, which needs a column of its own");
    if (!line.AtEnd()) line.Refuse("there are more values than attributes");
    job_.handler.OnRow(row.Cells(), text_.line());
  }

  TextStream& text_;
  const ReadJob& job_;
  Header header_;
  // What a sparse row holds where it says nothing.
  Record zeros_;
};

}  // namespace

bool LooksLikeArff(const TextStream& text) {
  std::string_view start = text.start();
  while ((start = Trim(start)).starts_with('%'))
    TakeWhile(start, [](char c) { return c != '\r' && c != '\n'; });
  return Fold(TakeWhile(start, [](char c) { return c == '@' || IsAsciiLetter(c); })) == "@relation";
}

void ReadArff(TextStream& text, const ReadJob& job) { ArffReader(text, job).Read(); }

}  // namespace churnlab

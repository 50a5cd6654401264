// Columns padded with spaces, as column -t, pandas, R and database shells print them. A cell is
// known by where it stands, so it may be blank or hold spaces.

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/io/formats/furniture.h"
#include "data/io/formats/table_cutter.h"
#include "data/io/formats/text/text_formats.h"

namespace churnlab {
namespace {

size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

// Programs pad by a text's width on a screen, by its characters or by its bytes.
using Ruler = size_t (*)(std::string_view);
constexpr std::array<Ruler, 3> kRulers = {DisplayWidth, CountCharacters,
                                          [](std::string_view text) { return text.size(); }};

// Places on a line, from `begin` up to `end`.
struct Stretch {
  size_t begin;
  size_t end;
  // Of a word.
  std::string_view text{};
};

// Of the space that the text starts with; 0 if none. Text from a web page has no-break spaces.
size_t SpaceBytes(std::string_view text) {
  return text.starts_with(' ') ? 1 : text.starts_with("\u00a0") ? 2 : 0;
}

std::vector<Stretch> WordsOf(std::string_view line, Ruler ruler) {
  std::vector<Stretch> words;
  for (size_t at = 0; !line.empty();) {
    size_t length = 0;
    while (length < line.size() && SpaceBytes(line.substr(length)) == 0) ++length;
    const std::string_view word = line.substr(0, length);
    const size_t width = std::max<size_t>(ruler(word), 1);
    if (!word.empty()) words.push_back({at, at + width, word});
    at += width;
    line.remove_prefix(word.empty() ? SpaceBytes(line) : length);
  }
  return words;
}

size_t WidestGap(std::string_view text) {
  size_t widest = 0;
  const std::vector<Stretch> words = WordsOf(text, kRulers.back());
  for (size_t i = 1; i < words.size(); ++i)
    widest = std::max(widest, words[i].begin - words[i - 1].end);
  return widest;
}

// As in "(60 rows)".
bool IsRemark(std::string_view line) {
  line = Trim(line);
  return line.starts_with("# ") || (line.starts_with('(') && line.ends_with(')')) ||
         (line.starts_with('[') && line.ends_with(']'));
}

struct Alignment {
  Ruler ruler;
  std::vector<Stretch> columns;

  // Nothing if a word stands in two columns, or alone between them.
  [[nodiscard]] std::optional<std::vector<Cell>> Split(std::string_view line) const {
    std::vector<Cell> cells(columns.size());
    size_t column = 0;
    size_t last_end = 0;
    for (const Stretch& word : WordsOf(line, ruler)) {
      const size_t last_column = column;
      while (column + 1 < columns.size() && columns[column].end <= word.begin) ++column;
      if (column + 1 < columns.size() && word.end > columns[column + 1].begin) return std::nullopt;
      if (column > 0 && word.end <= columns[column].begin) {
        if (word.begin != last_end + 1) return std::nullopt;
        column = last_column;
      }
      std::string_view& text = cells[column].text;
      text = {text.empty() ? word.text.begin() : text.begin(), word.text.end()};
      last_end = word.end;
    }
    return cells;
  }
};

// The stretches between the places that are blank in every line.
std::vector<Stretch> FilledStretches(std::span<const std::string_view> lines, Ruler ruler) {
  std::string filled;
  for (const std::string_view line : lines) {
    for (const Stretch& word : WordsOf(line, ruler)) {
      filled.resize(std::max(filled.size(), word.end), ' ');
      std::fill_n(&filled[word.begin], word.end - word.begin, 'x');
    }
  }
  std::vector<Stretch> stretches = WordsOf(filled, kRulers.back());
  for (Stretch& stretch : stretches) stretch.text = {};
  return stretches;
}

// A stretch with no heading, or with nothing below it, is part of a column one space away: "One
// year" may have its space in the same place in every row.
std::vector<Stretch> ColumnsOf(std::span<const std::string_view> lines, Ruler ruler) {
  const std::vector<Stretch> stretches = FilledStretches(lines, ruler);
  const std::vector<Stretch> headings = WordsOf(lines.front(), ruler);
  const std::vector<Stretch> values = FilledStretches(lines.subspan(1), ruler);
  const auto meets = [](const std::vector<Stretch>& sorted, const Stretch& stretch) {
    const auto found = std::ranges::partition_point(
        sorted, [&](const Stretch& s) { return s.end <= stretch.begin; });
    return found != sorted.end() && found->begin < stretch.end;
  };
  const auto ends_heading = [&](size_t end) { return meets(headings, {end - 1, end}); };
  // Then what has no heading comes before the rest of its column.
  const bool flush_right =
      ends_heading(stretches.back().end) && std::ranges::all_of(stretches, [&](const Stretch& s) {
        return !meets(headings, s) || ends_heading(s.end);
      });
  std::vector<Stretch> columns;
  bool joins = false;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    const bool near_last = i > 0 && stretches[i - 1].end + 1 == stretch.begin;
    const bool near_next = i + 1 < stretches.size() && stretch.end + 1 == stretches[i + 1].begin;
    const bool headed = meets(headings, stretch);
    // pandas and R print row numbers under no heading.
    const bool whole = headed ? meets(values, stretch) : i == 0 && (!near_next || flush_right);
    const bool forward = !whole && near_next && (!near_last || flush_right);
    if (joins || (!whole && !forward && near_last)) {
      columns.back().end = stretch.end;
    } else if (headed || forward || i == 0) {
      columns.push_back(stretch);
    } else {
      return {};
    }
    joins = forward;
  }
  return columns;
}

// Whether the lines, of which the first has the names, are a table when cut so.
bool Explains(const Alignment& alignment, std::span<const std::string_view> lines) {
  if (alignment.columns.size() < 2 || alignment.columns.size() > kMaxColumns) return false;
  const std::optional<std::vector<Cell>> names = alignment.Split(lines.front());
  const auto is_value = [](const Cell& cell) { return IsValue(cell.text); };
  // A row of data must not pass for the names because the real ones are out of line.
  if (!names || std::ranges::any_of(*names, [&](const Cell& name) {
        return is_value(name) || WidestGap(name.text) > 1;
      })) {
    return false;
  }
  bool padded = WidestGap(lines.front()) > 1;
  size_t values = 0;
  for (const std::string_view line : lines.subspan(1)) {
    if (line == lines.front()) continue;
    const std::optional<std::vector<Cell>> cells = alignment.Split(line);
    if (!cells) return false;
    for (size_t i = 0; i < cells->size(); ++i) {
      const std::string_view text = (*cells)[i].text;
      if (WidestGap(text) > 2 || (!text.empty() && text == (*names)[i].text)) return false;
    }
    values += std::ranges::any_of(*cells, is_value) ? 1 : 0;
    padded = padded || WidestGap(line) > 1;
  }
  return padded && (2 * values >= lines.size() || alignment.columns.size() > 2);
}

std::vector<std::string_view> SampleLines(std::string_view start) {
  constexpr size_t kLines = 1000;
  // Nothing that is meant to be looked at is wider.
  constexpr size_t kWidest = size_t{1} << 17;
  std::vector<std::string_view> lines;
  start = start.substr(0, start.find_last_of("\r\n"));
  while (!start.empty() && lines.size() < kLines) {
    const std::string_view line = TakeWhile(start, [](char c) { return c != '\r' && c != '\n'; });
    TakeWhile(start, [](char c) { return c == '\r' || c == '\n'; });
    if (line.size() > kWidest) return {};
    if (!Trim(line).empty() && !IsRemark(line)) lines.push_back(line);
  }
  return lines;
}

void ReadAligned(TextStream& text, const Alignment& alignment, size_t titles, const ReadJob& job) {
  const Origin origin{.name = text.name(), .unit = "line", .delimiter = ' '};
  TableCutter cutter(origin, job);
  while (const std::optional<std::string_view> line = text.NextLine()) {
    const Cell whole{Trim(*line)};
    if (const bool is_row = !whole.text.empty() && !IsRemark(*line); !is_row || titles > 0) {
      titles -= is_row ? 1 : 0;
      cutter.Add({&whole, 1}, text.line());
    } else if (const std::optional<std::vector<Cell>> cells = alignment.Split(*line)) {
      cutter.Add(*cells, text.line());
    } else {
      Fail("{} is not aligned with the columns above it. Correct it, or save the table as CSV.",
           origin.At(text.line()));
    }
  }
  cutter.Finish();
}

}  // namespace

bool ReadIfAligned(TextStream& text, std::optional<char> rival, const ReadJob& job) {
  constexpr size_t kMostTitles = 5;
  const std::vector<std::string_view> sample = SampleLines(text.start());
  for (size_t titles = 0; titles <= kMostTitles && titles + 1 < sample.size(); ++titles) {
    const std::span<const std::string_view> lines = std::span(sample).subspan(titles);
    const std::string_view header = lines.front();
    if (HasPart(header, '"') || (rival && HasPart(header, *rival))) break;
    for (const Ruler ruler : kRulers) {
      const Alignment alignment{ruler, ColumnsOf(lines, ruler)};
      if (!Explains(alignment, lines)) continue;
      ReadAligned(text, alignment, titles, job);
      return true;
    }
  }
  return false;
}

}  // namespace churnlab

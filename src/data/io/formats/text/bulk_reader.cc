#include "data/io/formats/text/bulk_reader.h"

#include <algorithm>

#include "base/parallel.h"
#include "data/io/formats/text/plain_lines.h"

namespace churnlab {
namespace {

struct TextPiece {
  std::string_view text;
  // As CsvTokenizer::offset counts.
  size_t begin;
  size_t end;
  std::optional<PlainLines> lines{};
};

// Each ends a line, unless there is no line feed at all.
std::vector<TextPiece> CutIntoPieces(std::string_view text, size_t offset, size_t piece_bytes) {
  const size_t last = text.rfind('\n');
  if (last == std::string_view::npos) return {{text, offset, offset + text.size()}};
  std::vector<TextPiece> pieces;
  for (size_t begin = 0, end = 0; begin <= last; begin = end) {
    end = text.find('\n', std::min(begin + piece_bytes, last)) + 1;
    pieces.push_back({text.substr(begin, end - begin), offset + begin, offset + end});
  }
  return pieces;
}

bool AreAllData(const PlainLines& lines, const TableCutter& cutter) {
  const size_t width = cutter.columns();
  const auto is_filled = [](std::string_view text) { return !text.empty(); };
  if (lines.columns.size() > width && std::ranges::any_of(lines.columns.back().texts, is_filled))
    return false;
  std::vector<Cell> cells(width);
  for (size_t row = 0; row < lines.rows; ++row) {
    const auto shown_by = [&](size_t count) {
      for (size_t i = 0; i < count; ++i) cells[i].text = lines.columns[i].At(row);
      return cutter.IsSurelyData(std::span(cells).first(count));
    };
    if (!shown_by(std::min<size_t>(2, width)) && !shown_by(width)) return false;
  }
  return true;
}

void PassOnPieces(std::span<const TextPiece> pieces, CsvTokenizer& records, TableCutter& cutter) {
  size_t rows = 0;
  for (const TextPiece& piece : pieces) rows += piece.lines.value().rows;
  cutter.AddData({cutter.columns(), rows, records.next_line(), [&](size_t column, RawColumn& to) {
                    for (const TextPiece& piece : pieces) {
                      const PlainLines::Cells& cells = piece.lines.value().columns[column];
                      to.AddCoded(cells.texts, cells.codes);
                    }
                  }});
  records.Skip(pieces.back().end - pieces.front().begin, rows);
}

}  // namespace

void ReadInBulk(TextStream& text, CsvTokenizer& records, TableCutter& cutter, size_t piece_bytes,
                const std::function<bool()>& take_record, const Context& context) {
  // Not by the threads, so that they do not decide where batches end.
  const size_t round_bytes = 16 * piece_bytes;
  for (std::string_view ahead; !(ahead = records.Ahead(round_bytes)).empty();) {
    std::vector<TextPiece> pieces = CutIntoPieces(ahead, records.offset(), piece_bytes);
    ParallelFor(context, pieces.size() + 1, [&](size_t task) {
      if (task == 0) return text.ReadAhead(round_bytes);
      TextPiece& piece = pieces[task - 1];
      if (!piece.text.ends_with('\n')) return;
      piece.lines = SplitPlainLines(piece.text, records.delimiter(), cutter.cells_in_a_line());
      if (piece.lines && !AreAllData(*piece.lines, cutter)) piece.lines.reset();
    });
    // The tokenizer moves its text only for a record that runs past every piece.
    for (auto piece = pieces.begin(); piece != pieces.end();) {
      if (piece->lines && piece->begin == records.offset()) {
        const auto end =
            std::find_if(piece, pieces.end(), [](const TextPiece& next) { return !next.lines; });
        PassOnPieces({piece, end}, records, cutter);
        piece = end;
        continue;
      }
      while (records.offset() < piece->end && take_record()) {
      }
      ++piece;
    }
  }
}

}  // namespace churnlab

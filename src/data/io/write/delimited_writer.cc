#include <zlib.h>

#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/random/stream.h"
#include "data/io/formula_guard.h"
#include "data/io/write/writers.h"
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

class DelimitedWriter final : public FormatWriter {
 public:
  DelimitedWriter(OutputFile& file, char delimiter, bool gzip, const WriteOptions& options)
      : file_(file), delimiter_(delimiter), gzip_(gzip), raw_text_(options.raw_text) {
    constexpr int kGzipWindowBits = 15 + 16;
    constexpr int kDefaultMemoryLevel = 8;
    if (gzip && deflateInit2(&packer_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindowBits,
                             kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::runtime_error("zlib cannot start a stream");
    }
  }
  DelimitedWriter(const DelimitedWriter&) = delete;
  DelimitedWriter& operator=(const DelimitedWriter&) = delete;
  ~DelimitedWriter() override { deflateEnd(&packer_); }

  void Write(const Table& batch) override {
    constexpr size_t kFlushBytes = size_t{1} << 18;
    if (!std::exchange(started_, true)) {
      for (const Column& column : batch.columns)
        AddCell(column.spec.name, &column == &batch.columns.back());
    }
    for (size_t row = 0; row < batch.rows(); ++row) {
      for (const Column& column : batch.columns) {
        const bool last = &column == &batch.columns.back();
        if (!AddPlainNumber(column, row, last)) AddCell(TextOf(column, row), last);
      }
      if (text_.size() >= kFlushBytes) Flush(Z_NO_FLUSH);
    }
  }

  void Finish() override { Flush(Z_FINISH); }

 private:
  // Writes what Column::Text would, several times faster. Returns false, having written nothing,
  // unless the cell is a number of few digits that the column's decimals give exactly.
  bool AddPlainNumber(const Column& column, size_t row, bool last) {
    constexpr std::array<int64_t, 9> kScales = {1,       10,        100,        1000,       10'000,
                                                100'000, 1'000'000, 10'000'000, 100'000'000};
    const ColumnSpec& spec = column.spec;
    const int decimals = spec.padded_decimals > 0 ? spec.padded_decimals : spec.decimals;
    if (spec.type != ColumnType::kNumber || decimals >= std::ssize(kScales)) return false;
    const double value = column.numbers[row];
    const auto scale = static_cast<double>(kScales[decimals]);
    if (!(std::abs(value) * scale < 1e15)) return false;
    auto digits = static_cast<uint64_t>(static_cast<int64_t>(2 * std::abs(value) * scale) + 1) / 2;
    if (static_cast<double>(digits) / scale != std::abs(value)) return false;
    std::array<char, 24> cell{};
    char* first = cell.end();
    *--first = last ? '\n' : delimiter_;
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
    line_empty_ = last;
    return true;
  }

  // A column of dates often has only a few.
  std::string TextOf(const Column& column, size_t row) {
    if (column.spec.type != ColumnType::kDate || column.IsMissing(row)) return column.Text(row);
    const double date = column.numbers[row];
    KnownDate& known = dates_[Scramble(std::bit_cast<uint64_t>(date)) % dates_.size()];
    if (known.date != date || known.pattern != column.spec.date_pattern)
      known = {date, column.spec.date_pattern, column.Text(row)};
    return known.text;
  }

  void AddCell(std::string cell, bool last) {
    if (!raw_text_ && LooksLikeFormula(cell) && !IsSignedAmount(cell)) cell.insert(0, 1, '\'');
    // A line with nothing on it would be skipped by whoever reads the file.
    const bool alone_and_empty = cell.empty() && last && line_empty_;
    const auto special = [&](char c) {
      return c == delimiter_ || c == '"' || c == '\n' || c == '\r';
    };
    if (alone_and_empty || std::ranges::any_of(cell, special)) {
      text_ += '"';
      for (const char c : cell) text_.append(c == '"' ? 2 : 1, c);
      text_ += '"';
    } else {
      text_ += cell;
    }
    text_ += last ? '\n' : delimiter_;
    line_empty_ = last;
  }

  void Flush(int mode) {
    if (gzip_) {
      packer_.next_in = reinterpret_cast<Bytef*>(text_.data());
      packer_.avail_in = static_cast<uInt>(text_.size());
      std::array<char, 1 << 16> packed{};
      do {
        packer_.next_out = reinterpret_cast<Bytef*>(packed.data());
        packer_.avail_out = packed.size();
        deflate(&packer_, mode);
        file_.Write({packed.data(), packed.size() - packer_.avail_out});
      } while (packer_.avail_out == 0);
    } else {
      file_.Write(text_);
    }
    text_.clear();
  }

  struct KnownDate {
    double date = NAN;
    std::string pattern{};
    std::string text{};
  };

  std::array<KnownDate, 1024> dates_{};
  OutputFile& file_;
  char delimiter_;
  bool gzip_;
  bool raw_text_;
  z_stream packer_{};
  std::string text_;
  bool started_ = false;
  bool line_empty_ = true;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeDelimitedWriter(OutputFile& file, char delimiter, bool gzip,
                                                  const WriteOptions& options) {
  return std::make_unique<DelimitedWriter>(file, delimiter, gzip, options);
}

}  // namespace churnlab

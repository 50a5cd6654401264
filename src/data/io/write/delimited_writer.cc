#include <zlib.h>

#include <array>
#include <stdexcept>
#include <utility>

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
      for (const Column& column : batch.columns)
        AddCell(column.Text(row), &column == &batch.columns.back());
      if (text_.size() >= kFlushBytes) Flush(Z_NO_FLUSH);
    }
  }

  void Finish() override { Flush(Z_FINISH); }

 private:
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

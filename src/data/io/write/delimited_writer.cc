#include <zlib.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "base/parallel.h"
#include "data/io/write/line_writer.h"
#include "data/io/write/writers.h"

namespace churnlab {
namespace {

class DelimitedWriter final : public FormatWriter {
 public:
  DelimitedWriter(OutputFile& file, char delimiter, bool gzip, const WriteOptions& options,
                  const Context& context)
      : file_(file), delimiter_(delimiter), gzip_(gzip), options_(options), context_(context) {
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
    constexpr size_t kCellsInAPart = 8192;
    constexpr size_t kPartsAtOnce = 64;
    if (!std::exchange(started_, true)) Put(HeaderLine(batch, delimiter_, options_), Z_NO_FLUSH);
    const size_t step = kCellsInAPart / (batch.columns.size() + 1) + 1;
    for (size_t first = 0; first < batch.rows(); first += kPartsAtOnce * step) {
      std::vector<std::string> parts(std::min(kPartsAtOnce, (batch.rows() - first - 1) / step + 1));
      ParallelFor(context_, parts.size(), [&](size_t i) {
        const size_t begin = first + i * step;
        parts[i] =
            RowLines(batch, begin, std::min(begin + step, batch.rows()), delimiter_, options_);
      });
      for (std::string& part : parts) Put(std::move(part), Z_NO_FLUSH);
    }
  }

  void Finish() override { Put("", Z_FINISH); }

 private:
  void Put(std::string text, int mode) {
    if (!gzip_) return file_.Write(text);
    packer_.next_in = reinterpret_cast<Bytef*>(text.data());
    packer_.avail_in = static_cast<uInt>(text.size());
    std::array<char, 1 << 16> packed{};
    do {
      packer_.next_out = reinterpret_cast<Bytef*>(packed.data());
      packer_.avail_out = packed.size();
      deflate(&packer_, mode);
      file_.Write({packed.data(), packed.size() - packer_.avail_out});
    } while (packer_.avail_out == 0);
  }

  OutputFile& file_;
  char delimiter_;
  bool gzip_;
  WriteOptions options_;
  const Context& context_;
  z_stream packer_{};
  bool started_ = false;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeDelimitedWriter(OutputFile& file, char delimiter, bool gzip,
                                                  const WriteOptions& options,
                                                  const Context& context) {
  return std::make_unique<DelimitedWriter>(file, delimiter, gzip, options, context);
}

}  // namespace churnlab

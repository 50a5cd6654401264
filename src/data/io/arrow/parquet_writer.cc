#include <arrow/io/interfaces.h>
#include <parquet/arrow/writer.h>

#include "data/io/arrow/status.h"
#include "data/io/arrow/table_batch.h"
#include "data/io/write/writers.h"

namespace churnlab {
namespace {

// Keeps a failure to throw later, since Arrow also writes from destructors.
class FileStream final : public arrow::io::OutputStream {
 public:
  explicit FileStream(OutputFile& file) : file_(file) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    position_ += size;
    try {
      if (!failure_ && !closed_)
        file_.Write({static_cast<const char*>(data), static_cast<size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
    }
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }

  void ThrowIfFailed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  OutputFile& file_;
  int64_t position_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
};

class ParquetWriter final : public FormatWriter {
 public:
  explicit ParquetWriter(OutputFile& file)
      : action_("write " + file.path()), stream_(std::make_shared<FileStream>(file)) {}
  // Arrow would give an unfinished table a footer, and a pipe would pass it on as whole.
  ~ParquetWriter() override { std::ignore = stream_->Close(); }

  void Write(const Table& batch) override {
    if (!writer_) Open(batch);
    Require(writer_->WriteRecordBatch(*ToBatch(batch, schema_)), action_);
    stream_->ThrowIfFailed();
  }

  void Finish() override {
    if (!writer_) Open({});
    Require(writer_->Close(), action_);
    stream_->ThrowIfFailed();
  }

 private:
  void Open(const Table& first) {
    // A row group is held in memory until it is full.
    constexpr int64_t kGroupCells = 4'000'000;
    schema_ = ArrowSchemaOf(first);
    parquet::WriterProperties::Builder properties;
    properties.compression(arrow::Compression::SNAPPY)
        ->enable_page_checksum()
        ->max_row_group_length(kGroupCells / std::max(schema_->num_fields(), 1));
    writer_ = Require(parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(),
                                                       stream_, properties.build()),
                      action_);
  }

  std::string action_;
  std::shared_ptr<FileStream> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeParquetWriter(OutputFile& file) {
  return std::make_unique<ParquetWriter>(file);
}

}  // namespace churnlab

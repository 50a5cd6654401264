#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "churnlab/io.h"
#include "data/io/write/writers.h"

namespace churnlab {

struct TableFile::Parts {
  Parts(const std::string& path, const Context& job) : file(path), context(job) {}

  OutputFile file;
  const Context& context;
  std::unique_ptr<FormatWriter> writer;
};

TableFile::TableFile(const std::string& path, Context& context, const WriteOptions& options) {
  std::filesystem::path name = Fold(path);
  const bool gzip = name.extension() == ".gz";
  if (gzip) name.replace_extension();
  const std::string extension = name.extension();
  // CSV under such a name would fail later, in another program.
  if ((gzip && IsOneOf(extension, {".xlsx", ".parquet"})) ||
      IsOneOf(extension,
              {".xls", ".ods", ".json", ".zip", ".sav", ".dta", ".sas7bdat", ".sqlite", ".db"})) {
    Fail("Cannot write {}: tables are written as .csv, .tsv, .csv.gz, .xlsx or .parquet.{}", path,
         IsOneOf(extension, {".sqlite", ".db"})
             ? Message(" For a database, `score` takes [[into]].")
             : "");
  }
  parts_ = std::make_unique<Parts>(path, context);
  if (extension == ".xlsx") {
    parts_->writer = MakeXlsxWriter(parts_->file);
  } else if (extension == ".parquet") {
    parts_->writer = MakeParquetWriter(parts_->file);
  } else {
    parts_->writer =
        MakeDelimitedWriter(parts_->file, extension == ".tsv" ? '\t' : ',', gzip, options, context);
  }
}

TableFile::~TableFile() = default;

void TableFile::Write(const Table& batch) {
  parts_->context.ThrowIfCancelled();
  parts_->writer->Write(batch);
}

void TableFile::Close() {
  if (parts_->writer) parts_->writer->Finish();
  parts_->writer.reset();
  parts_->file.Close();
}

void TableFile::Commit() {
  Close();
  parts_->file.Commit();
}

}  // namespace churnlab

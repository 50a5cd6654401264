// Stands in for this folder where Arrow is not found.

#include "base/fail.h"
#include "data/io/formats/readers.h"
#include "data/io/write/writers.h"

namespace churnlab {
namespace {

[[noreturn]] void FailWithoutArrow(std::string_view verb, const std::string& path) {
  Fail(
      "Cannot {} {}: Parquet needs Arrow, which this build of churnlab lacks. `./run --conda` and "
      "the Python package have it; or use CSV.",
      verb, path);
}

}  // namespace

void ReadParquet(const std::vector<std::string>& /*parts*/, const ReadJob& job) {
  FailWithoutArrow("read", job.location);
}

std::unique_ptr<FormatWriter> MakeParquetWriter(OutputFile& file) {
  FailWithoutArrow("write", file.path());
}

}  // namespace churnlab

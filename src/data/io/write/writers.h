#pragma once

#include <memory>

#include "base/output_file.h"
#include "churnlab/io.h"

namespace churnlab {

// Puts batches into an OutputFile, which must outlive it, in one format.
class FormatWriter : public TableSink {
 public:
  virtual void Finish() = 0;
};

std::unique_ptr<FormatWriter> MakeDelimitedWriter(OutputFile& file, char delimiter, bool gzip,
                                                  const WriteOptions& options);
std::unique_ptr<FormatWriter> MakeXlsxWriter(OutputFile& file);
std::unique_ptr<FormatWriter> MakeParquetWriter(OutputFile& file);

}  // namespace churnlab

#pragma once

#include <memory>

#include "base/output_file.h"
#include "churnlab/io.h"

namespace churnlab {

// Writes batches in one format to an OutputFile that outlives it. Call Finish() after the last.
class FormatWriter : public TableSink {
 public:
  virtual void Finish() = 0;
};

std::unique_ptr<FormatWriter> MakeDelimitedWriter(OutputFile& file, char delimiter, bool gzip,
                                                  const WriteOptions& options,
                                                  const Context& context);
std::unique_ptr<FormatWriter> MakeXlsxWriter(OutputFile& file);
std::unique_ptr<FormatWriter> MakeParquetWriter(OutputFile& file);

}  // namespace churnlab

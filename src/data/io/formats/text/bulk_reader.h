#pragma once

#include <functional>

#include "data/io/formats/table_cutter.h"
#include "data/io/formats/text/csv_tokenizer.h"
#include "data/io/formats/text/text_stream.h"

namespace churnlab {

// Reads the rest of a table whose header `cutter` has found. Pieces of about `piece_bytes` are
// split on all threads, each as if it began a record. One that did not, or that holds anything but
// plain rows, is left to `take_record`, which moves `records` on by one and returns false at the
// end.
void ReadInBulk(TextStream& text, CsvTokenizer& records, TableCutter& cutter, size_t piece_bytes,
                const std::function<bool()>& take_record, const Context& context);

}  // namespace churnlab

#pragma once

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <set>

#include "churnlab/table.h"

namespace churnlab {

// Whole numbers are int64, other numbers float64, dates date32 or timestamps, and the rest strings.
// The columns named in `as_written` are all strings, as a CSV file would hold them.
std::shared_ptr<arrow::Schema> ArrowSchemaOf(const Table& table,
                                             const std::set<std::string>& as_written = {});

// The table as Arrow arrays. `schema` is ArrowSchemaOf this table, or of an earlier batch.
std::shared_ptr<arrow::RecordBatch> ToBatch(const Table& table,
                                            const std::shared_ptr<arrow::Schema>& schema);

}  // namespace churnlab

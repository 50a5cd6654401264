#pragma once

#include <arrow/record_batch.h>

#include "data/io/rows.h"

namespace churnlab {

// Hands Arrow batches to a job's handler, a column at a time. A time is read in its own zone. A
// column that holds no numbers, dates or text is left out, with a warning.
class BatchRows {
 public:
  // Sends the header.
  BatchRows(const arrow::Schema& schema, const ReadJob& job);
  // The batch has the schema's columns, in its order, though their types may differ.
  void Add(const arrow::RecordBatch& batch);

 private:
  const ReadJob& job_;
  std::vector<int> columns_;
  size_t rows_ = 0;
};

// Whether it holds row numbers that pandas saved.
bool IsRowIndex(const arrow::Field& field);

void ReadBatches(arrow::RecordBatchReader& batches, const ReadJob& job);

}  // namespace churnlab

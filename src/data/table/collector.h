#pragma once

#include "churnlab/table.h"

namespace churnlab {

// Adds the cells to a column with the same type and level codes.
inline void AppendCells(const Column& cells, Column& column) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(column.numbers, cells.numbers);
  append(column.codes, cells.codes);
  append(column.texts, cells.texts);
}

// The same for each column of a table.
inline void AppendRows(const Table& batch, Table& table) {
  for (size_t i = 0; i < batch.columns.size(); ++i) AppendCells(batch.columns[i], table.columns[i]);
}

// Joins such batches into one table.
struct TableCollector final : TableSink {
  void Write(const Table& batch) override {
    if (table.columns.empty()) {
      table = batch;
    } else {
      AppendRows(batch, table);
    }
  }

  Table table;
};

}  // namespace churnlab

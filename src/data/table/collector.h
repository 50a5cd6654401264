#pragma once

#include "churnlab/table.h"

namespace churnlab {

// Adds the batch's rows to a table with the same columns and level codes.
inline void AppendRows(const Table& batch, Table& table) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    append(table.columns[i].numbers, batch.columns[i].numbers);
    append(table.columns[i].codes, batch.columns[i].codes);
    append(table.columns[i].texts, batch.columns[i].texts);
  }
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

#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "data/io/typing/raw_column.h"

namespace churnlab {

// Refuses a table of more than kMaxTrainingCells.
void RequireTrainableSize(const Origin& origin, size_t cells);

// Collects rows into columns that have no type yet, under names made unique and not empty.
class RawTable : public RowHandler {
 public:
  RawTable(Context& context, std::function<void(double)> progress)
      : context_(context), progress_(std::move(progress)) {}

  void OnHeader(Header header) override;
  void OnRow(std::span<const Cell> cells, size_t position) override;
  void OnColumns(const ColumnBatch& batch) override;
  void OnProgress(double fraction) override { progress_(fraction); }
  // Moves the rows so far into a table of their own.
  RawTable TakeRows();
  // Refuses a source that ended without a row.
  void RequireRows() const;

  [[nodiscard]] const Origin& origin() const { return header_.origin; }
  [[nodiscard]] const std::vector<std::string>& names() const { return header_.names; }
  [[nodiscard]] const std::string& weight() const { return header_.weight; }
  [[nodiscard]] bool was_unnamed(size_t column) const { return unnamed_[column]; }
  [[nodiscard]] const ValueLabels& labels(size_t column) const { return header_.labels[column]; }
  [[nodiscard]] RawColumn& column(size_t index) { return columns_[index]; }
  [[nodiscard]] size_t rows() const { return positions_.size(); }
  [[nodiscard]] std::string RowPlace(size_t row) const { return origin().At(positions_[row]); }
  // Where this entry first occurs, for messages: "a.csv, line 7".
  [[nodiscard]] std::string EntryPlace(size_t column, size_t entry) const;
  // A column's entries. Refuses text that is too long, or not UTF-8.
  [[nodiscard]] std::vector<Entry> Entries(size_t column,
                                           std::span<const std::string> missing) const;

 protected:
  [[nodiscard]] Context& context() const { return context_; }

 private:
  [[noreturn]] void RefuseLongCell(const std::string& place, size_t column) const;

  Context& context_;
  std::function<void(double)> progress_;
  Header header_;
  std::vector<bool> unnamed_;
  std::vector<RawColumn> columns_;
  std::vector<size_t> positions_;
  bool had_rows_ = false;
};

}  // namespace churnlab

#pragma once

#include <set>
#include <vector>

#include "data/io/formats/record.h"

namespace churnlab {

// Cuts the table out of a text file's or a sheet's records, and warns of all that it leaves out:
// titles, blank rows, a repeated header, and totals and notes at the end. In a text file, a row of
// the wrong width is refused.
class TableCutter {
 public:
  TableCutter(Origin origin, const ReadJob& job) : origin_(std::move(origin)), job_(job) {}

  // Takes the next record. `position` is its line or row in the source, from 1.
  void Add(std::span<const Cell> cells, size_t position);
  void Finish();

  // 0 until the header is found. The members below are for after that.
  [[nodiscard]] size_t columns() const { return names_.size(); }
  [[nodiscard]] size_t cells_in_a_line() const { return columns() + (trailing_delimiter_ ? 1 : 0); }
  // Whether Add passes on every record that starts so. Safe to call from several threads.
  [[nodiscard]] bool IsSurelyData(std::span<const Cell> start) const;
  // As Add, for each of such records.
  void AddData(const ColumnBatch& batch);

 private:
  [[nodiscard]] bool is_sheet() const { return origin_.delimiter == '\0'; }
  // If the header at `index` is one row of two, moves `index` to the lower and puts the joined
  // names there. Returns the header's first row.
  size_t JoinHeader(size_t& index);
  void StartTable();
  void AddBelowHeader(std::span<const Cell> cells, size_t position);
  [[nodiscard]] bool IsTotals(std::span<const Cell> cells) const;
  // Totals or a note, judged with no regard to any other record.
  [[nodiscard]] bool IsPlainlyNoRow(std::span<const Cell> cells) const;
  void LearnLabel(std::span<const Cell> cells);
  void ReleaseHeld();
  void Emit(std::span<const Cell> cells, size_t position);
  void WarnSkipped(size_t count, std::string_view kind, std::string_view detail) const;

  Origin origin_;
  const ReadJob& job_;
  // The first records, until the header is found among them.
  std::vector<Record> opening_;
  std::vector<std::string> names_;
  // Rows that are totals or notes if the table ends here, and data if it goes on.
  std::vector<Record> held_;
  // Words such as "Average" that have turned out to be levels.
  std::set<std::string, std::less<>> level_labels_;
  std::vector<Cell> padded_;
  // Every row ends with a delimiter that the header lacks.
  bool trailing_delimiter_ = false;

  size_t rows_ = 0;
  size_t blank_run_ = 0;
  size_t blanks_ = 0;
  size_t repeated_headers_ = 0;
};

}  // namespace churnlab

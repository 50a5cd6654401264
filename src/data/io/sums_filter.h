#pragma once

#include <array>
#include <optional>

#include "data/io/formats/record.h"

namespace churnlab {

// Totals are added by hand or by a report, to tables no longer than this.
inline constexpr size_t kMostSummedRows = 50'000;

// Passes rows on, less those that hold the sums of the rows above: a subtotal or total that is
// labelled as one, such as "North Total", and a last row that has only figures and blanks.
class SumsFilter final : public RowHandler {
 public:
  // With `only_last`, only a final row can be dropped, so that the others keep their positions.
  // With ReadOptions::as_written nothing is summed: a label and a blank are the evidence.
  SumsFilter(RowHandler& next, const ReadOptions& options, Context& context, bool only_last)
      : next_(next), context_(context), only_last_(only_last), by_label_(options.as_written) {}

  void OnHeader(Header header) override;
  void OnRow(std::span<const Cell> cells, size_t position) override;
  void OnColumns(const ColumnBatch& batch) override;
  void OnProgress(double fraction) override { next_.OnProgress(fraction); }
  // After the last row.
  void Finish();

 private:
  // Of one column. Its notation is not known yet, so it is summed by either decimal mark.
  struct Sum {
    std::array<double, 2> by_mark{};
    size_t terms = 0;

    // Adds `rows` such cells.
    void Add(const Cell& cell, size_t rows);
    void Add(const Sum& other);
  };

  [[nodiscard]] static bool Matches(std::span<const Cell> cells, std::span<const Sum> sums,
                                    size_t fewest_terms);
  // Adds the batch to the sums and returns true, unless a row of it may be a total.
  bool AddUpPlainRows(const ColumnBatch& batch);
  void ReleaseHeld();
  void PassOn(std::span<const Cell> cells, size_t position);
  void WarnSkipped(size_t position);

  RowHandler& next_;
  Context& context_;
  bool only_last_;
  bool by_label_;
  Origin origin_;
  size_t rows_ = 0;
  // By column: from the top, and since the last subtotal.
  std::vector<Sum> totals_;
  std::vector<Sum> subtotals_;
  // A row that is the total if no other follows.
  std::optional<Record> held_;
};

}  // namespace churnlab

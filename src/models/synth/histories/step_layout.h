#pragma once

#include "base/store/model_file.h"
#include "data/table/columns.h"

namespace churnlab {

// What a customer's rows so far say about the next.
struct CustomerPast {
  // By constant column.
  std::vector<double> constants{};
  // The time of the next row, and the Timeline's gaps to it from the first row and from the last.
  double time = 0;
  double elapsed = 0;
  double gap = 0;
  size_t rows = 0;
  // By changing column: its last value, and the sum and the count of those that were not blank.
  std::vector<double> last{}, sums{}, counts{};
};

// The two tables from which histories are learnt. One has a row for each customer: the constant
// columns, and the first time. The other has one for each step: the past, which is given; then the
// changing columns; and last the gap to the next row, which is blank if there is none.
class StepLayout {
 public:
  // `specs` are the generated columns, and `constant` is by column.
  StepLayout(std::vector<ColumnSpec> specs, size_t time, const std::vector<bool>& constant);
  static StepLayout Load(const ModelReader& in, std::vector<ColumnSpec> specs);
  void Save(ModelWriter out) const;

  [[nodiscard]] const std::vector<ColumnSpec>& specs() const { return specs_; }
  [[nodiscard]] size_t time() const { return time_; }
  [[nodiscard]] const RowList& constants() const { return constants_; }
  [[nodiscard]] const RowList& changing() const { return changing_; }

  [[nodiscard]] Schema CustomerSchema() const;
  [[nodiscard]] Schema StepSchema() const;
  // How many of a step's columns are given.
  [[nodiscard]] size_t given() const { return StepSchema().columns.size() - changing_.size() - 1; }

  [[nodiscard]] CustomerPast Start(std::vector<double> constants, double time) const;
  // The given cells of the next step.
  [[nodiscard]] std::vector<double> Given(const CustomerPast& past) const;
  // Adds a row, by its changing cells. The next is at `time`, which is `gap` later.
  static void Advance(std::span<const double> cells, double gap, double time, CustomerPast& past);

 private:
  std::vector<ColumnSpec> specs_;
  size_t time_;
  RowList constants_, changing_;
};

}  // namespace churnlab

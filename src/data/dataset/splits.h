#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random/stream.h"
#include "data/table/columns.h"

namespace churnlab {

// 1 for a customer who left, 0 for one who stayed, kUnknownLabel where the target is blank.
using Labels = std::vector<int8_t>;
inline constexpr int8_t kUnknownLabel = -1;

// Those rows of the feature columns.
Table FeaturesOf(const Table& table, std::span<const size_t> rows);
RowList LabelledRows(const Labels& labels);
// The target as two levels, "left" and "stayed", under the name that it has in the table.
Column LabelColumn(const Table& table, const Labels& labels);

// By row, the first row of the same customer.
using Groups = std::vector<size_t>;

// Joins rows into groups, by union-find. Find() gives a group's first row, and SizeAt() its size.
class GroupBuilder {
 public:
  explicit GroupBuilder(size_t rows) : parents_(AllRows(rows)), sizes_(rows, 1) {}

  // Returns whether the rows were apart before.
  bool Join(size_t a, size_t b);
  // Joins rows with equal values; missing cells are not equal.
  void JoinEqual(const DistinctValues& values);
  [[nodiscard]] size_t Find(size_t row);
  [[nodiscard]] size_t SizeAt(size_t row) { return sizes_[Find(row)]; }
  [[nodiscard]] Groups Build();

 private:
  std::vector<size_t> parents_;
  std::vector<size_t> sizes_;
};

// Deals `rows` into `count` folds, each in rising order. A group stays whole, and the folds get
// even shares of churners and of other rows. `labels` may be empty.
std::vector<RowList> DealFolds(std::span<const size_t> rows, const Groups& groups,
                               const Labels& labels, size_t count, const RandomStream& stream);

struct Split {
  RowList train;
  RowList held_out;
};

// Holds one fold out from the rest.
Split HoldOut(const std::vector<RowList>& folds, size_t fold);

}  // namespace churnlab

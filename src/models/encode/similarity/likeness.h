#pragma once

#include <span>
#include <vector>

#include "data/table/columns.h"

namespace churnlab {

// Finds a row's most similar rows, weighting agreement by its rarity (Goodall 1966). A column
// adds -log of the share of rows that are as close: those with the same level, or those between two
// numbers. So the sum is in nats, whatever the columns' scales.
class LikenessIndex {
 public:
  struct Neighbour {
    size_t row;
    float likeness;
  };

  // The columns and their values must outlive the index. `order` lists every row once; a search
  // covers the rows that lie near its own in that order.
  LikenessIndex(std::span<const Column* const> columns,
                std::span<const DistinctValues* const> values, RowList order);

  // The `count` most alike among about `reach` other rows, best first. If `shifts` is given, each
  // column's is first added to the row's number. Safe to call from several threads.
  [[nodiscard]] std::vector<Neighbour> Nearest(size_t row, std::span<const double> shifts,
                                               size_t count, size_t reach) const;

 private:
  struct Coded {
    const Column* column;
    // By place in the order. The last bin is the blank's.
    std::vector<uint16_t> bins;
    // Rows in earlier bins, with one more entry for the end.
    std::vector<size_t> rows_before;
    // For numbers, each bin's least value.
    std::vector<double> least;
  };

  // What a column adds for each bin, seen from one row. Without `by_bin`, only `own` adds `weight`.
  struct View {
    uint16_t own;
    float weight;
    std::vector<float> by_bin{};

    void AddTo(std::span<float> likeness, const uint16_t* bins) const;
  };

  [[nodiscard]] View ViewFrom(const Coded& coded, size_t row, double shift) const;

  std::vector<Coded> columns_;
  RowList order_;
  RowList places_;
  // By count of rows, -log of their share.
  std::vector<float> surprise_;
};

}  // namespace churnlab

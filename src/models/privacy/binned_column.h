#pragma once

#include "churnlab/options.h"
#include "models/ledger/cell_reading.h"

namespace churnlab {

// Values that are taken to be equally likely: ticks, or one level's code. NaN is a blank.
struct BinPiece {
  // Both ends count.
  double low = 0;
  double high = 0;
  // Sets it against the other pieces of its bin.
  double weight = 1;
  uint16_t bin = 0;
};

// The values that a private generator gives to a column. Its model knows only their bins.
struct BinnedColumn {
  ColumnSpec spec{};
  // In the order of their bins, of which each has at least one.
  std::vector<BinPiece> pieces{};
};

// A column to be learnt, and all that is public about it.
struct ColumnPlan {
  // Its place in the ledger.
  size_t index = 0;
  std::string name{};
  bool is_target = false;
  PublicColumn known{};
};

}  // namespace churnlab

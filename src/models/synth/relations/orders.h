#pragma once

#include <span>

#include "churnlab/context.h"
#include "models/synth/relations/cells.h"

namespace churnlab {

// One number or date is never above another.
struct Order {
  size_t lesser;
  size_t greater;
  // Nor ever equal to it.
  bool strict;

  // A blank obeys.
  [[nodiscard]] bool Holds(double a, double b) const { return strict ? !(a >= b) : !(a > b); }
  [[nodiscard]] bool Holds(std::span<const double> row) const {
    return Holds(row[lesser], row[greater]);
  }
};

// Those that hold in every row, and that unrelated columns would often break.
std::vector<Order> FindOrders(const Cells& cells, const Context& context);

}  // namespace churnlab

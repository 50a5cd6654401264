#pragma once

#include <span>
#include <vector>

#include "data/dataset/owners.h"
#include "models/synth/number_form.h"

namespace churnlab {

// One value of a column of numbers or dates, and who has it.
struct Holding {
  double value = 0;
  size_t rows = 0;
  // Each customer once.
  RowList owners{};

  [[nodiscard]] bool IsCommon() const { return owners.size() >= kFewestCustomers; }
};

// In rising order, without blanks.
std::vector<Holding> HoldingsOf(std::span<const double> values, Owners owners);

size_t CountCustomers(std::span<const Holding> holdings);

// A range to publish for `holdings`, which are not empty, that gives away no customer's extreme.
// Each end is a common value, or else lies between two real values with at least `depth` customers
// beyond it. Only where the values are too few or too dense for that is it a rare one.
NumberForm SafeRange(const ColumnSpec& spec, double grid, std::span<const Holding> holdings,
                     size_t depth = kFewestCustomers);

}  // namespace churnlab

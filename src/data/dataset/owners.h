#pragma once

#include <array>
#include <span>

#include "base/limits.h"
#include "data/table/columns.h"

// A value is common if kFewestCustomers or more customers have it, and otherwise rare. One
// customer may have it in many rows, so rows are never counted.
namespace churnlab {

// By row, a number for the customer whose row it is.
using Owners = std::span<const size_t>;

// Counts the different customers who hold one value, and stops at kFewestCustomers.
class HolderCount {
 public:
  void Add(size_t owner);
  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] bool IsCommon() const { return count_ == kFewestCustomers; }

 private:
  std::array<size_t, kFewestCustomers> owners_{};
  size_t count_ = 0;
};

// By code of `values`.
std::vector<HolderCount> CountHolders(const DistinctValues& values, Owners owners);

size_t CountCustomers(Owners owners);

}  // namespace churnlab

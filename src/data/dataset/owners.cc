#include "data/dataset/owners.h"

#include <algorithm>

namespace churnlab {

void HolderCount::Add(size_t owner) {
  if (!IsCommon() && std::count(owners_.data(), owners_.data() + count_, owner) == 0)
    owners_.at(count_++) = owner;
}

std::vector<HolderCount> CountHolders(const DistinctValues& values, Owners owners) {
  std::vector<HolderCount> holders(values.size());
  for (size_t row = 0; row < values.codes.size(); ++row) {
    if (values.codes[row] != kMissingCode) holders[values.codes[row]].Add(owners[row]);
  }
  return holders;
}

size_t CountCustomers(Owners owners) {
  RowList sorted(owners.begin(), owners.end());
  std::ranges::sort(sorted);
  return std::unique(sorted.begin(), sorted.end()) - sorted.begin();
}

}  // namespace churnlab

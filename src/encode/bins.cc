#include "encode/bins.h"

namespace churnlab {

std::vector<int32_t> EqualFrequencyBins(const DistinctValues& values, size_t most) {
  std::vector<int32_t> bins;
  int32_t bin = -1;
  size_t below = 0;
  size_t last_slot = most;
  for (const size_t count : values.counts) {
    // A value belongs to the slot in which its middle row falls.
    const size_t slot =
        values.size() <= most ? bins.size() : (below + count / 2) * most / values.present();
    if (slot != last_slot) ++bin;
    bins.push_back(bin);
    last_slot = slot;
    below += count;
  }
  return bins;
}

}  // namespace churnlab

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/store/model_file.h"
#include "churnlab/context.h"

namespace churnlab {

// Pairs of slots, of two columns, that no real row has together though chance would give many.
// A column has at most 64 slots.
class SlotExclusions {
 public:
  // Where one column has that slot, the other always has this one.
  struct Implication {
    size_t column;
    int32_t slot;
    size_t then_column;
    int32_t then_slot;
  };

  SlotExclusions() = default;
  // `slots` is columns x rows, negative where unknown; `counts` is each column's number of slots.
  // Only pairs of columns that are `wanted` are tried. Also sets `implications`.
  SlotExclusions(const std::vector<std::vector<int32_t>>& slots, std::span<const int> counts,
                 const std::function<bool(size_t, size_t)>& wanted, const Context& context,
                 std::vector<Implication>& implications);
  SlotExclusions(const ModelReader& in, std::span<const int> counts);
  void Save(ModelWriter out) const;

  // `row` has a slot for each column. One that an earlier or the `fixed` column excludes gives way
  // to the commonest allowed, though `fixed` never changes. False if any was excluded.
  bool Mend(std::span<int32_t> row, std::span<const int> counts, size_t fixed) const;

 private:
  struct Pair {
    size_t first;
    size_t second;
    // By slot of the first, a bit for each slot of the second that it excludes.
    std::vector<uint64_t> excluded;
  };

  // In rising order of `second`, which is the later column.
  std::vector<Pair> pairs_;
};

}  // namespace churnlab

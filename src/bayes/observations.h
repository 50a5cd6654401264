#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "encode/states.h"

namespace churnlab {

// A table of states, laid out for counting. Equal rows are merged into one with a weight, in an
// order that does not depend on the table's.
class Observations {
 public:
  struct Entry {
    uint32_t row;
    uint32_t weight;
  };

  // One variable. A blank is the code after the last state.
  struct Cells {
    size_t states = 0;
    // By row.
    std::vector<State> codes{};
    // By code, its rows. The commonest code's are not listed: it is counted by subtraction.
    std::vector<std::vector<Entry>> entries{};
    size_t commonest = 0;
  };

  Observations(std::span<const Variable> variables, const std::vector<std::vector<State>>& columns);

  // The same rows with other weights, less those of weight 0. It has no merged_rows().
  [[nodiscard]] Observations Reweighted(const std::vector<uint32_t>& weights) const;

  // Only these variables, whose rows merge further; the others are left without rows. Nothing if
  // that would not save a third of the rows. It has no merged_rows().
  [[nodiscard]] std::optional<Observations> Projected(std::span<const size_t> variables) const;

  [[nodiscard]] size_t size() const { return cells_.size(); }
  [[nodiscard]] const Cells& operator[](size_t variable) const { return cells_[variable]; }
  [[nodiscard]] const std::vector<uint32_t>& weights() const { return weights_; }
  // By row of the table, the row that it was merged into.
  [[nodiscard]] const std::vector<uint32_t>& merged_rows() const { return merged_rows_; }
  // kNoState for a blank.
  [[nodiscard]] State At(size_t variable, size_t row) const {
    const State code = cells_[variable].codes[row];
    return code == cells_[variable].states ? kNoState : code;
  }

 private:
  Observations() = default;
  [[nodiscard]] Cells LayOut(size_t states, std::vector<State> codes) const;

  std::vector<Cells> cells_;
  std::vector<uint32_t> weights_;
  std::vector<uint32_t> merged_rows_;
};

}  // namespace churnlab

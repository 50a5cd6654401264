#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/dataset/splits.h"
#include "models/encode/states.h"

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
    // By code, the weight of its rows.
    std::vector<uint32_t> totals{};
  };

  // Groups the rows by their codes in some variables. Split adds one more variable.
  struct Patterns {
    std::vector<uint32_t> of_row;
    size_t count;
  };

  // Without `groups`, each row is a customer.
  Observations(std::span<const Variable> variables, const std::vector<std::vector<State>>& columns,
               const Groups& groups = {});

  // The rows of each customer, as many times as `draws` says.
  [[nodiscard]] Observations Resampled(const std::vector<uint32_t>& draws) const;

  // Only these variables, whose rows merge further; the others are left without rows. Nothing if
  // that would not save a third of the rows. It has no customers.
  [[nodiscard]] std::optional<Observations> Projected(std::span<const size_t> variables) const;

  [[nodiscard]] Patterns OnePattern() const { return {std::vector<uint32_t>(weights_.size()), 1}; }
  void Split(Patterns& patterns, size_t variable) const;

  [[nodiscard]] size_t size() const { return cells_.size(); }
  [[nodiscard]] const Cells& operator[](size_t variable) const { return cells_[variable]; }
  [[nodiscard]] const std::vector<uint32_t>& weights() const { return weights_; }
  [[nodiscard]] size_t customers() const { return customer_starts_.size() - 1; }
  [[nodiscard]] std::span<const Entry> RowsOf(size_t customer) const {
    return {customer_rows_.data() + customer_starts_[customer],
            customer_rows_.data() + customer_starts_[customer + 1]};
  }
  // kNoState for a blank.
  [[nodiscard]] State At(size_t variable, size_t row) const {
    const State code = cells_[variable].codes[row];
    return code == cells_[variable].states ? kNoState : code;
  }

 private:
  Observations() = default;
  void ListCustomers(const std::vector<uint32_t>& merged_rows, const Groups& groups);
  [[nodiscard]] Cells LayOut(size_t states, std::vector<State> codes) const;

  std::vector<Cells> cells_;
  std::vector<uint32_t> weights_;
  std::vector<Entry> customer_rows_;
  std::vector<uint32_t> customer_starts_ = {0};
};

}  // namespace churnlab

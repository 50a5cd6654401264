#pragma once

#include <optional>

#include "models/synth/number_form.h"
#include "models/synth/relations/cells.h"
#include "models/synth/relations/formula.h"

namespace churnlab {

// How a column of numbers is learnt. Each cell has a state, which is learnt as a category: blank,
// one of the `masses` (very common values), one of the `equals` formulas, or plain or relative.
// Only the last two need a number too.
struct Quantity {
  // States, as model files hold them. A plain cell's number is its value; a relative cell's is its
  // rest: the value less, or over, `base`. The masses follow, and then the `equals`.
  static constexpr int kPlain = 0;
  static constexpr int kRelative = 1;
  static constexpr int kFirstMass = 2;

  struct Cell {
    // NaN for a blank.
    double state;
    // NaN where the state needs none.
    double number;
  };

  static Quantity Load(const ModelReader& in, size_t columns);
  void Save(ModelWriter out) const;

  // Finds the values so common that they get a state. Call it after the formulas are set.
  void FindMasses(std::span<const double> values, Owners owners);
  [[nodiscard]] std::vector<Cell> Split(const Cells& cells, size_t column) const;
  // Sets `row[column]`. False if no real row could have that cell; the value is then a near one.
  bool Join(const ColumnSpec& spec, Cell cell, std::span<double> row, size_t column) const;
  // Such as `is 0`; empty for a state that a reader need not know of.
  [[nodiscard]] std::string DescribeState(std::span<const ColumnSpec> specs, size_t column,
                                          double state) const;
  [[nodiscard]] std::vector<int> Operands() const;

  NumberForm form;
  std::vector<double> masses{};
  std::vector<Formula> equals{};
  // Whether the first of those holds wherever it is defined.
  bool always = false;
  std::optional<Formula> base{};
  // Whether the rest is a factor, rather than a difference.
  bool times = false;
};

}  // namespace churnlab

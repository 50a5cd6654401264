#pragma once

#include "models/synth/relations/banding.h"
#include "models/synth/relations/quantity.h"
#include "models/synth/relations/recoding.h"

namespace churnlab {

// In no row is the number or date in column `lesser` above that in column `greater`.
struct Order {
  size_t lesser;
  size_t greater;
  // Nor ever equal to it.
  bool strict;

  // A blank obeys.
  [[nodiscard]] bool Holds(std::span<const double> row) const {
    return strict ? !(row[lesser] >= row[greater]) : !(row[lesser] > row[greater]);
  }
};

// What holds among a table's columns. It takes out of each cell what the others tell, so that a
// generator learns only the rest, and puts it back.
class Relations {
 public:
  // Without `search` it finds none, and a number is only blank or plain.
  Relations(const Cells& cells, bool search, const Context& context);
  Relations(const ModelReader& in, std::vector<ColumnSpec> specs);
  void Save(ModelWriter out) const;

  [[nodiscard]] const std::vector<ColumnSpec>& specs() const { return specs_; }

  // By row, what is left to learn of a column. A column of levels has its values for states, and
  // one that is recoded from another has a single state.
  [[nodiscard]] std::vector<Quantity::Cell> Split(const Cells& cells, size_t column) const;
  // Undoes Split for one row; `parts` and `row` are by column. False if it breaks a range, an
  // order, a banding or a check; the chosen formulas and the recodings hold regardless.
  bool Join(std::span<const Quantity::Cell> parts, double uniform, std::span<double> row) const;
  // Moves a row's numbers until its orders hold, as far as its formulas allow, and bands them anew.
  void Mend(std::span<Quantity::Cell> parts, double uniform, std::span<double> row) const;

  [[nodiscard]] std::vector<std::string> Describe() const;
  // Whether a guide or a banding ties the two columns, either way round.
  [[nodiscard]] bool AreRecoded(size_t a, size_t b) const;
  // Such as `"plan" is "basic"`; empty for a state that a reader need not know of.
  [[nodiscard]] std::string DescribeState(size_t column, double state) const;

 private:
  void FindRecodings(const Cells& cells, const Context& context);
  void FindBandings(const Cells& cells, const Context& context);
  void ChooseLinks(const Cells& cells, const Context& context);
  [[nodiscard]] std::vector<int> Operands(size_t column) const;
  // Appends to `order` the columns that it depends on, and then itself, but none already `seen`.
  void Visit(size_t column, std::vector<bool>& seen, std::vector<size_t>& order) const;
  void SetSequence();

  std::vector<ColumnSpec> specs_;
  // By column.
  std::vector<std::optional<Quantity>> quantities_;
  std::vector<std::optional<Recoding>> recodings_;
  // Recodings run backwards: the result is learnt, and the source drawn to suit it. For a source
  // that has more levels than a network tells apart, or shares its result with another.
  std::vector<Recoding> guides_;
  std::vector<Banding> bandings_;
  std::vector<Order> orders_;
  // Exact formulas for a column that was got in another way. Rounding could break them.
  std::vector<std::pair<size_t, Formula>> checks_;
  // Each column comes after those that it depends on.
  std::vector<size_t> sequence_;
};

}  // namespace churnlab

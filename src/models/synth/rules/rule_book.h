#pragma once

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "models/synth/rules/constraint.h"

namespace churnlab {

// The constraints that hold among a table's columns. It takes out of each cell what the others
// tell, so that a generator learns only the rest, and puts it back.
class RuleBook {
 public:
  // Model files hold the numbers.
  enum class Duty {
    // Gives its result wherever it is defined.
    kAlwaysGives,
    // Gives the cells that are drawn with its state, so that exceptions come at their own rate.
    kGives,
    // Draws its operand again to suit its result, before anything is given.
    kSteers,
    // A row that breaks it is drawn again.
    kChecks,
  };

  struct Rule {
    ConstraintPointer constraint;
    Duty duty = Duty::kChecks;
    // Of the cells that it gives.
    int state = 0;
    // For the last two duties: the share of real rows that break it, and the chance that a
    // synthetic row that does is kept.
    double exceptions = 0;
    double tolerance = 0;
  };

  // Without `options` it has no rule, and a number is only blank or plain.
  static RuleBook Find(const CellGrid& cells, const GeneratorOptions* options, Context& context);
  static RuleBook Load(const ModelReader& in, std::vector<ColumnSpec> specs, size_t given);
  void Save(ModelWriter out) const;

  [[nodiscard]] const std::vector<ColumnSpec>& specs() const { return specs_; }
  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
  // Set for a column that is learnt by states and numbers, and not as levels.
  [[nodiscard]] const std::optional<NumberForm>& form(size_t column) const {
    return forms_[column];
  }
  // The rules that give a column's cells, in the order in which they claim them.
  [[nodiscard]] std::vector<const Rule*> Givers(size_t column) const;
  // Null for a plain cell.
  [[nodiscard]] const Rule* GiverOf(size_t column, double state) const;
  // The columns that it depends on, each after its own, and then itself.
  [[nodiscard]] RowList Ancestry(size_t column) const;
  // Whether the user has switched off rules among these columns.
  [[nodiscard]] bool Bans(const RowList& columns) const;
  // Whether a rule may still give the column.
  [[nodiscard]] bool IsOpen(size_t column) const { return !settled_[column]; }
  [[nodiscard]] bool HasRemainder(size_t column) const;

  // For the searches. These pass over a rule that is banned, or whose result is settled or would
  // depend on itself. Give returns whether it took the rule.
  bool Give(ConstraintPointer constraint, bool always, const CellGrid& cells);
  void Enforce(ConstraintPointer constraint, Duty duty, double exceptions = 0);
  void Settle(size_t column) { settled_[column] = true; }
  // These take what they are given.
  void Add(Rule rule);
  void SetForm(size_t column, NumberForm form) { forms_[column] = form; }

  // By row, what is left to learn of a column.
  [[nodiscard]] std::vector<CellPart> Split(const CellGrid& cells, size_t column) const;
  [[nodiscard]] RowDraft Draft() const;
  // Undoes Split, by setting the draft's values from its parts. False if the row breaks a range or
  // a check; what is given holds regardless.
  bool Join(RowDraft& draft) const;
  // Changes a draft until its checks hold, as far as its formulas allow.
  void Mend(RowDraft& draft) const;
  // Sets the tolerances, so that of rows like these the real share break each rule.
  void Calibrate(const CellGrid& drawn);

 private:
  RuleBook(std::vector<ColumnSpec> specs, size_t given);
  void Visit(size_t column, std::vector<bool>& seen, RowList& order) const;
  void Finish();
  bool JoinCell(size_t column, RowDraft& draft) const;

  std::vector<ColumnSpec> specs_;
  size_t given_;
  std::vector<Rule> rules_;
  // By column. `givers_` has places in `rules_`.
  std::vector<std::optional<NumberForm>> forms_;
  std::vector<RowList> givers_;
  std::vector<bool> settled_, fixed_;
  // Each column comes after those that it depends on.
  RowList sequence_;
  std::vector<RowList> bans_;
};

}  // namespace churnlab

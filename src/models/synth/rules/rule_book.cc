#include "models/synth/rules/rule_book.h"

#include <algorithm>
#include <cmath>

#include "models/synth/holdings.h"

namespace churnlab {

RuleBook::RuleBook(std::vector<ColumnSpec> specs, size_t given)
    : specs_(std::move(specs)),
      given_(given),
      forms_(specs_.size()),
      givers_(specs_.size()),
      settled_(specs_.size()) {
  std::fill_n(settled_.begin(), given, true);
}

std::vector<const RuleBook::Rule*> RuleBook::Givers(size_t column) const {
  std::vector<const Rule*> givers;
  for (const size_t place : givers_[column]) givers.push_back(&rules_[place]);
  return givers;
}

const RuleBook::Rule* RuleBook::GiverOf(size_t column, double state) const {
  for (const size_t place : givers_[column]) {
    if (rules_[place].state == state) return &rules_[place];
  }
  return nullptr;
}

void RuleBook::Visit(size_t column, std::vector<bool>& seen, RowList& order) const {
  if (seen[column]) return;
  seen[column] = true;
  for (const size_t place : givers_[column]) {
    for (const size_t operand : rules_[place].constraint->operands()) Visit(operand, seen, order);
  }
  order.push_back(column);
}

RowList RuleBook::Ancestry(size_t column) const {
  std::vector<bool> seen(specs_.size());
  RowList order;
  Visit(column, seen, order);
  return order;
}

bool RuleBook::Bans(const RowList& columns) const {
  const auto is_among = [&](size_t column) { return std::ranges::count(columns, column) > 0; };
  return std::ranges::any_of(
      bans_, [&](const RowList& ban) { return std::ranges::all_of(ban, is_among); });
}

bool RuleBook::HasRemainder(size_t column) const {
  return std::ranges::any_of(givers_[column], [&](size_t place) {
    return rules_[place].constraint->rest() == Constraint::Rest::kRemainder;
  });
}

bool RuleBook::Give(ConstraintPointer constraint, bool always, const CellGrid& cells) {
  const size_t result = constraint->result();
  if (settled_[result] || Bans(constraint->Columns())) return false;
  for (const size_t operand : constraint->operands()) {
    if (std::ranges::count(Ancestry(operand), result) > 0) return false;
  }
  const std::vector<double>& values = cells.values[result];
  if (constraint->kind() == "recoding") {
    forms_[result].reset();
  } else if (!forms_[result]) {
    if (!EnoughCustomersHaveAValue(values, cells.owners)) return false;
    forms_[result] = SafeRange(specs_[result], FindGrid(specs_[result], values),
                               HoldingsOf(values, cells.owners));
  }
  settled_[result] = always;
  // Format 1 keeps the state 1 for a remainder.
  const bool remainder = constraint->rest() == Constraint::Rest::kRemainder;
  Add({std::move(constraint), always ? Duty::kAlwaysGives : Duty::kGives,
       remainder ? 1 : 2 + static_cast<int>(givers_[result].size())});
  return true;
}

void RuleBook::Enforce(ConstraintPointer constraint, Duty duty, double exceptions) {
  const RowList columns = constraint->Columns();
  if (std::ranges::max(columns) >= given_ && !Bans(columns))
    Add({std::move(constraint), duty, 0, exceptions, exceptions > 0 ? 1.0 : 0.0});
}

void RuleBook::Add(Rule rule) {
  RowList& givers = givers_[rule.constraint->result()];
  if (rule.duty <= Duty::kGives) givers.push_back(rules_.size());
  rules_.push_back(std::move(rule));
  std::ranges::stable_sort(givers, {}, [&](size_t place) {
    const Constraint& constraint = *rules_[place].constraint;
    return std::tuple(rules_[place].duty, constraint.rest(), !constraint.operands().empty());
  });
}

void RuleBook::Finish() {
  std::vector<bool> seen(specs_.size());
  for (size_t column = 0; column < specs_.size(); ++column) {
    Visit(column, seen, sequence_);
    const RowList& givers = givers_[column];
    fixed_.push_back(column < given_ || specs_[column].role == Role::kTarget ||
                     (!givers.empty() && rules_[givers.front()].duty == Duty::kAlwaysGives));
  }
}

RowDraft RuleBook::Draft() const {
  return {specs_, forms_, fixed_, std::vector<CellPart>(specs_.size()),
          std::vector<double>(specs_.size())};
}

void RuleBook::Calibrate(const CellGrid& drawn) {
  const auto odds = [](double share) { return share / std::max(1 - share, 1e-9); };
  for (Rule& rule : rules_) {
    if (rule.duty != Duty::kChecks || rule.exceptions == 0) continue;
    const double broken = 1 - Obedience::Of(*rule.constraint, drawn).share();
    rule.tolerance = broken > rule.exceptions ? odds(rule.exceptions) / odds(broken) : 1;
  }
}

}  // namespace churnlab

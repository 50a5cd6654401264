// Finds the states that a RowCodec's columns exclude, and tells all its rules in words.

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "base/text.h"
#include "models/synth/row_codec.h"

namespace churnlab {

// Such as `"plan" is "basic"`; empty for a state that a reader need not know of.
std::string RowCodec::DescribeSlot(size_t column, int32_t slot) const {
  const LevelCodec& states = columns_[column].states;
  if (states.pools() && slot + 1 == states.slots()) return "";
  const double state = states.values()[slot];
  std::string words;
  if (!book_.form(column) || std::isnan(state)) {
    words = DescribeLevel(specs()[column], state);
  } else if (const RuleBook::Rule* giver = book_.GiverOf(column, state);
             giver != nullptr && giver->duty == RuleBook::Duty::kGives) {
    words = giver->constraint->DescribeCell(specs());
  }
  return words.empty() ? "" : Quote(specs()[column].name) + ' ' + words;
}

void RowCodec::FindExclusions(const std::vector<std::vector<int32_t>>& known_slots,
                              const Context& context) {
  // Pairs of columns whose tie a line already tells.
  std::set<std::pair<size_t, size_t>> tied;
  for (const RuleBook::Rule& rule : book_.rules()) {
    const Constraint& constraint = *rule.constraint;
    const std::string words =
        constraint.Describe(specs(), rule.duty != RuleBook::Duty::kGives && rule.exceptions == 0);
    // A formula that is only checked restates one that gives another column.
    if (words.empty() ||
        (rule.duty == RuleBook::Duty::kChecks && constraint.kind() == "equality") ||
        std::ranges::count(described_, words + '.') > 0)
      continue;
    described_.push_back(words + '.');
    told_rules_.push_back(&constraint);
    if (rule.duty >= RuleBook::Duty::kSteers && constraint.operands().size() == 1 &&
        constraint.kind() != "order")
      tied.insert(std::minmax({constraint.result(), constraint.operands().front()}));
  }

  std::vector<SlotExclusions::Implication> implications;
  exclusions_ = SlotExclusions(
      known_slots, SlotCounts(),
      [&](size_t a, size_t b) {
        return b >= given_ && !book_.Bans({a, b});
      },
      context, implications);
  std::map<std::pair<size_t, int32_t>, std::vector<SlotExclusions::Implication>> by_cause;
  for (const SlotExclusions::Implication& one : implications) {
    if (!DescribeSlot(one.then_column, one.then_slot).empty() &&
        !DescribeSlot(one.column, one.slot).empty() &&
        !tied.contains(std::minmax({one.column, one.then_column})))
      by_cause[{one.column, one.slot}].push_back(one);
  }
  // A state that implies, and is implied by, an earlier one would only repeat its line.
  std::set<std::set<std::string>> told;
  for (const auto& [cause, effects] : by_cause) {
    const std::string where = DescribeSlot(cause.first, cause.second);
    std::vector<std::string> thens;
    for (const SlotExclusions::Implication& one : effects)
      thens.push_back(DescribeSlot(one.then_column, one.then_slot));
    std::set<std::string> facts(thens.begin(), thens.end());
    facts.insert(where);
    if (!told.insert(facts).second) continue;
    described_.push_back(fmt::format("Where {}, {}.", where, fmt::join(thens, " and ")));
    told_implications_.push_back(effects);
  }
}

std::vector<double> RowCodec::SharesObeying(const CellGrid& cells) const {
  std::vector<double> shares;
  for (const Constraint* constraint : told_rules_) {
    const Obedience found = Obedience::Of(*constraint, cells);
    shares.push_back(found.borne == 0 ? kBlank : found.share());
  }
  std::vector<std::vector<CellPart>> parts(cells.width());
  const auto has = [&](size_t column, int32_t slot, size_t row) {
    if (parts[column].empty()) parts[column] = book_.Split(cells, column);
    return SameValue(parts[column][row].state, columns_[column].states.values()[slot]);
  };
  for (const std::vector<SlotExclusions::Implication>& effects : told_implications_) {
    double borne = 0;
    double obeyed = 0;
    for (size_t row = 0; row < cells.rows(); ++row) {
      if (!has(effects.front().column, effects.front().slot, row)) continue;
      ++borne;
      const auto follows = [&](const auto& one) {
        return has(one.then_column, one.then_slot, row);
      };
      obeyed += std::ranges::all_of(effects, follows) ? 1 : 0;
    }
    shares.push_back(borne == 0 ? kBlank : obeyed / borne);
  }
  return shares;
}

}  // namespace churnlab

// Takes rows apart by a RuleBook, and puts them together again.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random/stream.h"
#include "data/table/cell_format.h"
#include "models/synth/rules/rule_book.h"

namespace churnlab {
namespace {

// One uniform serves many rules, so each gets its digits scrambled in a way of its own.
double LuckOf(const RowDraft& draft, size_t rule) {
  return ToUniform(static_cast<uint32_t>(Scramble(std::bit_cast<uint64_t>(draft.luck) + rule)));
}

}  // namespace

std::vector<CellPart> RuleBook::Split(const CellGrid& cells, size_t column) const {
  const std::vector<const Rule*> givers = Givers(column);
  RowList read = {column};
  for (const Rule* rule : givers)
    std::ranges::copy(rule->constraint->operands(), std::back_inserter(read));
  std::vector<double> row;
  const auto split = [&](size_t index) -> CellPart {
    const double value = cells.values[column][index];
    if (!forms_[column]) return {givers.empty() ? value : kBlank};
    if (std::isnan(value)) return {};
    cells.Fill(index, read, row);
    for (const Rule* rule : givers) {
      const auto state = static_cast<double>(rule->state);
      if (const std::optional<double> rest = rule->constraint->Transform(row))
        return {state, *rest};
      if (rule->duty == Duty::kAlwaysGives && rule->constraint->Check(row).has_value())
        return {state};
    }
    return {CellPart::kPlain, value};
  };
  std::vector<CellPart> parts;
  for (size_t index = 0; index < cells.rows(); ++index) parts.push_back(split(index));
  return parts;
}

bool RuleBook::JoinCell(size_t column, RowDraft& draft) const {
  const RowList& givers = givers_[column];
  const std::optional<NumberForm>& form = forms_[column];
  if (!form) {
    if (!givers.empty()) rules_[givers.front()].constraint->Restore(draft);
    return true;
  }
  const CellPart part = draft.parts[column];
  double& value = draft.values[column] = kBlank;
  if (std::isnan(part.state)) return true;
  const ColumnSpec& spec = specs_[column];
  if (!givers.empty() && rules_[givers.front()].duty == Duty::kAlwaysGives) {
    rules_[givers.front()].constraint->Restore(draft);
    if (std::isfinite(value)) {
      value = RoundToWrittenForm(spec, value) + 0.0;
      return value >= form->low && value <= form->high;
    }
  }
  value = part.number;
  const Rule* giver = GiverOf(column, part.state);
  if (giver != nullptr) giver->constraint->Restore(draft);
  const double rounded = RoundToWrittenForm(spec, value);
  value = form->Nearest(spec, std::isfinite(value) ? value : std::midpoint(form->low, form->high));
  // A spike's share is learnt by its own state, and no other may add to it.
  const auto is_other_spike = [&](size_t place) {
    const Constraint& other = *rules_[place].constraint;
    return &rules_[place] != giver && other.kind() == "spike" &&
           other.Check(draft.values).value_or(false);
  };
  return rounded >= form->low && rounded <= form->high &&
         std::ranges::none_of(givers, is_other_spike);
}

bool RuleBook::Join(RowDraft& draft) const {
  for (size_t column = given_; column < specs_.size(); ++column)
    draft.values[column] = draft.parts[column].state;
  const double uniform = draft.uniform;
  for (size_t place = 0; place < rules_.size(); ++place) {
    const Rule& rule = rules_[place];
    if (rule.duty != Duty::kSteers || LuckOf(draft, place) < rule.exceptions) continue;
    rule.constraint->Restore(draft);
    // The next one's draw must not follow this one's.
    draft.uniform = std::fmod(draft.uniform * 97, 1.0);
  }
  draft.uniform = uniform;
  bool sound = true;
  for (const size_t column : sequence_)
    sound = (column < given_ || JoinCell(column, draft)) && sound;
  for (size_t place = 0; place < rules_.size() && sound; ++place) {
    const Rule& rule = rules_[place];
    sound = rule.duty <= Duty::kGives || rule.constraint->Check(draft.values).value_or(true) ||
            LuckOf(draft, place) < rule.tolerance;
  }
  return sound;
}

void RuleBook::Mend(RowDraft& draft) const {
  constexpr int kPasses = 8;
  for (int pass = 0; pass < kPasses; ++pass) {
    const std::vector<double> before = draft.values;
    for (const Rule& rule : rules_) {
      if (rule.duty == Duty::kChecks && rule.exceptions == 0 &&
          !rule.constraint->Check(draft.values).value_or(true))
        rule.constraint->Restore(draft);
    }
    Join(draft);
    if (std::ranges::equal(before, draft.values, SameValue)) return;
  }
}

}  // namespace churnlab

// A column has a formula of its own at each level of another, as a bill has in each plan.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

// By level of the grouping column.
using LevelFormulas = std::map<double, Formula, BlankFirst>;

RowList OperandsOf(size_t group, const LevelFormulas& formulas) {
  std::set<size_t> others;
  for (const auto& [level, formula] : formulas)
    others.insert(formula.operands.begin(), formula.operands.end());
  RowList operands = {group};
  operands.insert(operands.end(), others.begin(), others.end());
  return operands;
}

class GroupedFormula final : public Constraint {
 public:
  GroupedFormula(size_t result, size_t group, LevelFormulas formulas, ColumnSpecs specs)
      : Constraint(result, OperandsOf(group, formulas)),
        formulas_(std::move(formulas)),
        resolution_(Resolution(specs[result])) {}

  [[nodiscard]] std::string_view kind() const override { return "grouped_formula"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double computed = At(row);
    if (!std::isfinite(computed) || std::isnan(row[result()])) return std::nullopt;
    return RoundsTo(computed, row[result()], resolution_);
  }
  void Restore(RowDraft& draft) const override {
    if (draft.forms[result()]) draft.values[result()] = At(draft.values);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    std::vector<std::string> cases;
    for (const auto& [level, formula] : formulas_) {
      cases.push_back(fmt::format("{} where {} {}", formula.Describe(specs, result()),
                                  Quote(specs[group()].name),
                                  DescribeLevel(specs[group()], level)));
    }
    return fmt::format("{} {} {}", Quote(specs[result()].name), always ? "=" : "often equals",
                       fmt::join(cases, "; "));
  }
  void Save(ModelWriter out) const override {
    out.Put("group", static_cast<int>(group()));
    std::vector<double> levels;
    for (const auto& [level, formula] : formulas_) {
      levels.push_back(level);
      formula.Save(out.Append("formulas"));
    }
    out.PutArray("levels", levels);
  }

 private:
  [[nodiscard]] size_t group() const { return operands().front(); }
  [[nodiscard]] double At(CellRow row) const {
    const auto found = formulas_.find(row[group()]);
    return found == formulas_.end() ? kBlank : found->second.At(row);
  }

  LevelFormulas formulas_;
  double resolution_;
};

struct Grouping {
  size_t column;
  // Each common level, with some of its rows. The commonest come first.
  std::vector<std::pair<double, RowList>> levels{};
};

std::vector<Grouping> GroupingsOf(const RuleSearch& search) {
  constexpr size_t kMostLevels = 12;
  constexpr size_t kFewestRows = 30;
  constexpr size_t kEnoughRows = 200;
  // Of groupings times columns.
  constexpr size_t kMostPairs = 1500;
  const CellGrid& cells = search.cells;
  std::vector<Grouping> groupings;
  for (size_t c = 0; c < cells.width() && groupings.size() < kMostPairs / cells.width(); ++c) {
    if (cells.continuous[c]) continue;
    std::map<double, RowList, BlankFirst> levels;
    for (const size_t row : search.sample) levels[cells.values[c][row]].push_back(row);
    std::erase_if(levels, [&](const auto& level) {
      const auto used = std::span(level.second).first(std::min(level.second.size(), kEnoughRows));
      return used.size() < kFewestRows ||
             CountCustomers(Take(cells.owners, used)) < kFewestCustomers;
    });
    if (levels.size() < 2 || levels.size() > kMostLevels) continue;
    Grouping& grouping = groupings.emplace_back(Grouping{c, {levels.begin(), levels.end()}});
    std::ranges::stable_sort(grouping.levels, std::greater(),
                             [](const auto& level) { return level.second.size(); });
    for (auto& [level, rows] : grouping.levels) rows.resize(std::min(rows.size(), kEnoughRows));
  }
  return groupings;
}

// Empty unless one of the two commonest levels has a formula or a constant, and one has a formula.
LevelFormulas FitLevels(const CellGrid& cells, size_t result, RowList others,
                        const Grouping& grouping) {
  std::erase(others, grouping.column);
  LevelFormulas formulas;
  bool varies = false;
  for (size_t i = 0; i < grouping.levels.size() && (i < 2 || !formulas.empty()); ++i) {
    const auto& [level, rows] = grouping.levels[i];
    const std::vector<double> values = Take(cells.values[result], rows);
    if (std::ranges::count(values, values.front()) == std::ssize(values) && !cells.IsDate(result)) {
      formulas[level] = {Formula::Kind::kSum, {}, {}, values.front()};
    } else if (const std::optional<Formula> formula = FindFormula(cells, result, others, rows);
               formula &&
               Obedience::Of(*MakeEquality(result, *formula, cells.specs), cells, rows).share() >
                   0.9) {
      formulas[level] = *formula;
      varies = true;
    }
  }
  return varies ? formulas : LevelFormulas();
}

}  // namespace

ConstraintPointer LoadGroupedFormula(const ModelReader& in, size_t result, ColumnSpecs specs) {
  const auto levels = in.GetArray<double>("levels");
  const std::vector<ModelReader> saved = in.List("formulas");
  in.Require(levels.size() == saved.size(), "formulas");
  LevelFormulas formulas;
  for (size_t i = 0; i < levels.size(); ++i)
    formulas[levels[i]] = Formula::Load(saved[i], specs.size());
  return std::make_unique<GroupedFormula>(result, in.GetIndex("group", specs.size()), formulas,
                                          specs);
}

void FindGroupedFormulas(const RuleSearch& search) {
  struct Candidate {
    ConstraintPointer constraint;
    Obedience found;
  };
  const CellGrid& cells = search.cells;
  const std::vector<Grouping> groupings = GroupingsOf(search);
  std::vector<Candidate> best(cells.width());
  ParallelFor(search.context, cells.width(), [&](size_t result) {
    if (!cells.continuous[result] || !search.book.IsOpen(result)) return;
    // It must do clearly better than one formula for all.
    size_t to_beat = cells.rows() / 10;
    for (const Link& link : search.links) {
      if (link.result != result || link.kind > Link::Kind::kOften) continue;
      const Obedience alone =
          Obedience::Of(*MakeEquality(result, link.formula, cells.specs), cells);
      to_beat = std::max(to_beat, alone.obeyed + cells.rows() / 50);
    }
    for (size_t i = 0; i < groupings.size() && to_beat < cells.rows(); ++i) {
      const LevelFormulas formulas =
          FitLevels(cells, result, OperandsFor(cells, result), groupings[i]);
      if (formulas.empty()) continue;
      auto grouped =
          std::make_unique<GroupedFormula>(result, groupings[i].column, formulas, cells.specs);
      const Obedience found = Obedience::Of(*grouped, cells);
      if (found.obeyed <= to_beat) continue;
      to_beat = found.obeyed;
      best[result] = {std::move(grouped), found};
    }
  });
  std::ranges::stable_sort(best, std::greater(),
                           [](const Candidate& one) { return one.found.obeyed; });
  for (Candidate& one : best) {
    if (one.constraint)
      search.book.Give(std::move(one.constraint), one.found.exceptions() == 0, cells);
  }
}

}  // namespace churnlab

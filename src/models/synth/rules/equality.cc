// A column equals a formula of others, always or often.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class Equality final : public Constraint {
 public:
  Equality(size_t result, Formula formula, ColumnSpecs specs)
      : Constraint(result, formula.Columns()),
        formula_(std::move(formula)),
        resolution_(Resolution(specs[result])) {}

  [[nodiscard]] std::string_view kind() const override { return "equality"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double computed = formula_.At(row);
    if (!std::isfinite(computed) || std::isnan(row[result()])) return std::nullopt;
    return RoundsTo(computed, row[result()], resolution_);
  }
  void Restore(RowDraft& draft) const override {
    if (draft.forms[result()]) draft.values[result()] = formula_.At(draft.values);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    return fmt::format("{} {} {}", Quote(specs[result()].name), always ? "=" : "often equals",
                       formula_.Describe(specs, result()));
  }
  [[nodiscard]] std::string DescribeCell(ColumnSpecs specs) const override {
    return "equals " + formula_.Describe(specs, result());
  }
  void Save(ModelWriter out) const override { formula_.Save(out); }

 private:
  Formula formula_;
  double resolution_;
};

}  // namespace

ConstraintPointer MakeEquality(size_t result, Formula formula, ColumnSpecs specs) {
  return std::make_unique<Equality>(result, std::move(formula), specs);
}

ConstraintPointer LoadEquality(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return MakeEquality(result, Formula::Load(in, specs.size()), specs);
}

void FindEqualities(const RuleSearch& search) {
  constexpr size_t kMostChecks = 1000;
  size_t checks = 0;
  for (const Link& link : search.links) {
    if (link.kind != Link::Kind::kExact) continue;
    const auto make = [&] { return MakeEquality(link.result, link.formula, search.cells.specs); };
    // Where the column is got in another way, rounding could break this formula.
    if (!search.book.Give(make(), /*always=*/true, search.cells) && ++checks <= kMostChecks)
      search.book.Enforce(make(), RuleBook::Duty::kChecks);
  }
}

}  // namespace churnlab

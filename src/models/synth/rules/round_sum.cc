// People pay round sums: some of a column's cells are multiples of 10, 100 or 1,000.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class RoundSum final : public Constraint {
 public:
  RoundSum(size_t result, double unit) : Constraint(result, {}), unit_(unit) {}

  [[nodiscard]] std::string_view kind() const override { return "round_sum"; }
  [[nodiscard]] Rest rest() const override { return Rest::kValue; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double value = row[result()];
    if (std::isnan(value) || value == 0) return std::nullopt;
    return std::fmod(value, unit_) == 0;
  }
  [[nodiscard]] std::optional<double> Transform(CellRow row) const override {
    return Check(row).value_or(false) ? std::optional(row[result()]) : std::nullopt;
  }
  void Restore(RowDraft& draft) const override {
    if (draft.forms[result()])
      draft.values[result()] = unit_ * std::round(draft.parts[result()].number / unit_);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool /*always*/) const override {
    if (unit_ == 1) return Quote(specs[result()].name) + " is often a whole number";
    return fmt::format("{} is often a multiple of {}", Quote(specs[result()].name),
                       Grouped(static_cast<size_t>(unit_)));
  }
  void Save(ModelWriter out) const override { out.Put("unit", unit_); }

 private:
  double unit_;
};

constexpr double kLargestRoundUnit = 1e6;

// The unit that saves the most nats in describing the column, or 0.
double RoundUnitOf(const RuleSearch& search, size_t column, double step) {
  // With fewer different round values, each comes back as a common value anyway.
  constexpr size_t kFewestValues = 12;
  constexpr double kLeastSaving = 0.25;
  double best = 0;
  double best_gain = kLeastSaving;
  for (int64_t whole = 1; static_cast<double>(whole) <= kLargestRoundUnit; whole *= 10) {
    const auto unit = static_cast<double>(whole);
    const Obedience found = Obedience::Of(RoundSum(column, unit), search.cells, search.sample);
    if (!found.keepers.IsCommon()) break;
    const double chance = step / unit;
    if (found.share() < 3 * chance || found.share() > 0.95) continue;
    std::set<double> values;
    for (const size_t row : search.sample) {
      if (const double value = search.cells.values[column][row]; std::fmod(value, unit) == 0)
        values.insert(value);
    }
    const double gain = found.share() * std::log(found.share() / chance);
    if (values.size() >= kFewestValues && gain > best_gain)
      std::tie(best, best_gain) = std::pair(unit, gain);
  }
  return best;
}

}  // namespace

ConstraintPointer LoadRoundSum(const ModelReader& in, size_t result, ColumnSpecs /*specs*/) {
  return std::make_unique<RoundSum>(result, in.GetWithin("unit", 1, kLargestRoundUnit));
}

void FindRoundSums(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  for (size_t c = 0; c < cells.width(); ++c) {
    const std::optional<NumberForm>& form = search.book.form(c);
    if (!form || cells.IsDate(c) || !search.book.IsOpen(c)) continue;
    if (const double unit =
            RoundUnitOf(search, c, std::max(form->grid, Resolution(cells.specs[c])));
        unit > 0)
      search.book.Give(std::make_unique<RoundSum>(c, unit), /*always=*/false, cells);
  }
}

}  // namespace churnlab

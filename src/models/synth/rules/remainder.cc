// A column is near a formula of others, or a share of one that bounds it. Only the rest is learnt.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class Remainder final : public Constraint {
 public:
  Remainder(size_t result, Formula base, bool times, ColumnSpecs specs, bool bounds = false)
      : Constraint(result, base.Columns()),
        base_(std::move(base)),
        times_(times),
        bounds_(bounds),
        resolution_(Resolution(specs[result])) {}

  // Check then holds for the middle nine tenths of these rows' rests.
  void LearnSpread(const CellGrid& cells, const RowList& rows) {
    std::vector<double> row, rests;
    for (const size_t index : rows) {
      cells.Fill(index, Columns(), row);
      if (const std::optional<double> rest = Transform(row)) rests.push_back(*rest);
    }
    if (rests.empty()) return;
    std::ranges::sort(rests);
    low_ = rests[rests.size() / 20];
    high_ = rests[rests.size() - 1 - rests.size() / 20];
  }

  [[nodiscard]] std::string_view kind() const override { return "remainder"; }
  [[nodiscard]] Rest rest() const override { return Rest::kRemainder; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const std::optional<double> rest = Transform(row);
    if (!rest) return std::nullopt;
    return bounds_ ? *rest <= 1 : *rest >= low_ && *rest <= high_;
  }
  [[nodiscard]] std::optional<double> Transform(CellRow row) const override {
    const double base = base_.At(row);
    // Rounding makes equal differences tie.
    const double rest = times_ ? row[result()] / base
                               : std::round((row[result()] - base) / resolution_) * resolution_;
    return std::isfinite(base) && std::isfinite(rest) ? std::optional(rest) : std::nullopt;
  }
  void Restore(RowDraft& draft) const override {
    if (!draft.forms[result()]) return;
    const double base = base_.At(draft.values);
    const double rest = draft.parts[result()].number;
    draft.values[result()] = times_ ? base * rest : base + rest;
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool /*always*/) const override {
    return fmt::format("{} {} {}", Quote(specs[result()].name),
                       bounds_  ? "is a share of"
                       : times_ ? "is nearly in proportion to"
                                : "moves closely with",
                       base_.Describe(specs, result()));
  }
  void Save(ModelWriter out) const override {
    base_.Save(out);
    out.Put("times", times_);
  }

 private:
  Formula base_;
  bool times_;
  bool bounds_;
  double resolution_;
  double low_ = -HUGE_VAL;
  double high_ = HUGE_VAL;
};

// How many more rows lie just under the bound than a little way over it. 0 unless they stop there
// as at a wall, which a network would blur.
double PileUnder(const RuleSearch& search, size_t column, size_t bound) {
  // Rows by tenths of the bound, and those past it.
  std::array<double, 12> tenths{};
  double over = 0;
  for (const size_t row : search.sample) {
    const double limit = search.cells.values[bound][row];
    const double share = search.cells.values[column][row] / limit;
    if (limit < 0) return 0;
    if (share > 1) ++over;
    if (share > 0 && share < 1.2) ++tenths.at(static_cast<size_t>(share * 9.9999));
  }
  const auto rows = static_cast<double>(search.sample.size());
  const bool wall = over < 0.12 * rows && tenths[9] > std::max(0.04 * rows, 30.0) &&
                    tenths[9] > 5 * tenths[11] && tenths[9] > 0.75 * tenths[7];
  return wall ? tenths[9] - tenths[11] : 0;
}

void FindBounds(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  for (size_t column = 0; column < cells.width(); ++column) {
    if (!cells.continuous[column] || cells.IsDate(column) || !search.book.IsOpen(column) ||
        search.book.HasRemainder(column))
      continue;
    search.context.ThrowIfCancelled();
    std::vector<std::pair<double, size_t>> walls;
    for (const size_t bound : OperandsFor(cells, column)) {
      if (cells.IsDate(bound) || !cells.continuous[bound]) continue;
      if (const double pile = PileUnder(search, column, bound); pile > 0)
        walls.emplace_back(-pile, bound);
    }
    std::ranges::sort(walls);
    for (const auto& [pile, bound] : walls) {
      if (search.book.Give(std::make_unique<Remainder>(column, Formula::Copy(bound), /*times=*/true,
                                                       cells.specs, /*bounds=*/true),
                           /*always=*/false, cells))
        break;
    }
  }
}

}  // namespace

ConstraintPointer MakeRemainder(size_t result, Formula base, bool times, ColumnSpecs specs) {
  return std::make_unique<Remainder>(result, std::move(base), times, specs);
}

ConstraintPointer LoadRemainder(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return MakeRemainder(result, Formula::Load(in, specs.size()), in.Get<bool>("times"), specs);
}

// Formulas that often hold are chosen here too, since the two compete by their gain.
void FindRemainders(const RuleSearch& search) {
  constexpr size_t kMostEqualities = 4;
  const CellGrid& cells = search.cells;
  RuleBook& book = search.book;
  for (const Link& link : search.links) {
    if (link.kind == Link::Kind::kExact || !book.IsOpen(link.result)) continue;
    if (link.kind == Link::Kind::kOften) {
      if (book.Givers(link.result).size() <
          kMostEqualities + (book.HasRemainder(link.result) ? 1 : 0))
        book.Give(MakeEquality(link.result, link.formula, cells.specs), /*always=*/false, cells);
    } else if (!book.HasRemainder(link.result)) {
      auto near = std::make_unique<Remainder>(link.result, link.formula,
                                              link.kind == Link::Kind::kTimesRest, cells.specs);
      near->LearnSpread(cells, search.sample);
      book.Give(std::move(near), /*always=*/false, cells);
    }
  }
  FindBounds(search);
}

}  // namespace churnlab

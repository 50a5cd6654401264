// One number or date is never, or seldom, above another.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

// The result is the greater column.
class Order final : public Constraint {
 public:
  Order(size_t lesser, size_t greater, bool strict)
      : Constraint(greater, {lesser}), strict_(strict) {}

  [[nodiscard]] std::string_view kind() const override { return "order"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    if (std::isnan(row[lesser()]) || std::isnan(row[result()])) return std::nullopt;
    return strict_ ? row[lesser()] < row[result()] : row[lesser()] <= row[result()];
  }
  void Restore(RowDraft& draft) const override {
    if (!draft.Move(result(), NextTo(draft, result(), draft.values[lesser()], 1)))
      draft.Move(lesser(), NextTo(draft, lesser(), draft.values[result()], -1));
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    const bool dates = specs[lesser()].type == ColumnType::kDate;
    return fmt::format("{} is {} {} {}", Quote(specs[lesser()].name),
                       strict_  ? "always"
                       : always ? "never"
                                : "seldom",
                       strict_ ? (dates ? "before" : "below") : (dates ? "after" : "above"),
                       Quote(specs[result()].name));
  }
  void Save(ModelWriter out) const override {
    out.Put("lesser", static_cast<int>(lesser()));
    out.Put("strict", strict_);
  }

 private:
  [[nodiscard]] size_t lesser() const { return operands().front(); }

  // The column's nearest value to `from`, in that direction, that keeps the order.
  [[nodiscard]] double NextTo(const RowDraft& draft, size_t column, double from,
                              double direction) const {
    const NumberForm form = draft.forms[column].value_or(NumberForm());
    const double unit = std::max(Resolution(draft.specs[column]), form.grid);
    const double origin = form.grid > 0 ? form.low : 0;
    double to =
        origin +
        direction * unit * std::ceil(direction * (from - origin) / unit + (strict_ ? 1e-6 : -1e-6));
    // A date written to the minute or the month may round back to `from`.
    constexpr int kMostUnitsInOne = 60;
    for (int i = 0;
         strict_ && i < kMostUnitsInOne && RoundToWrittenForm(draft.specs[column], to) == from; ++i)
      to += direction * unit;
    return to;
  }

  bool strict_;
};

// Whether the rows that break an order lie far beyond it, as mistakes do. Where two columns merely
// go together, as many rows lie just outside as just inside.
bool AreMistakes(std::span<const double> low, std::span<const double> high, size_t above) {
  std::vector<double> gaps;
  for (size_t row = 0; row < low.size(); ++row) {
    if (const double gap = high[row] - low[row]; gap < 0 || gap > 0) gaps.push_back(gap);
  }
  const size_t nearest = std::min(gaps.size(), 2 * above + 20);
  std::ranges::partial_sort(gaps, gaps.begin() + static_cast<ptrdiff_t>(nearest), {},
                            [](double gap) { return std::abs(gap); });
  gaps.resize(nearest);
  return 3 * std::ranges::count_if(gaps, [](double gap) { return gap < 0; }) <
         static_cast<ptrdiff_t>(above);
}

// Whether it is strict, if the order holds and unrelated columns would often break it.
std::optional<bool> FindOrder(const CellGrid& cells, size_t lesser, size_t greater) {
  constexpr size_t kFewestBreaks = 10;
  const std::vector<double>& low = cells.values[lesser];
  const std::vector<double>& high = cells.values[greater];
  size_t below = 0;
  size_t equal = 0;
  size_t above = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    if (low[row] > high[row] && ++above > low.size() / 20) return std::nullopt;
    below += low[row] < high[row] ? 1 : 0;
    equal += low[row] == high[row] ? 1 : 0;
  }
  // Rows far apart are paired, since a sorted table's neighbours are alike.
  size_t breaks = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    const size_t other = (row + low.size() / 2) % low.size();
    breaks += low[row] > high[other] && !std::isnan(high[row]) && !std::isnan(low[other]) ? 1 : 0;
  }
  if (breaks < kFewestBreaks || below == 0) return std::nullopt;
  if (above > 0 && (breaks < 4 * above + 10 * kFewestBreaks || !AreMistakes(low, high, above)))
    return std::nullopt;
  return equal + above == 0;
}

}  // namespace

ConstraintPointer MakeOrder(size_t lesser, size_t greater, bool strict) {
  return std::make_unique<Order>(lesser, greater, strict);
}

ConstraintPointer LoadOrder(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return MakeOrder(in.GetIndex("lesser", specs.size()), result, in.Get<bool>("strict"));
}

void FindOrders(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  std::vector<std::vector<ConstraintPointer>> found(cells.width());
  ParallelFor(search.context, cells.width(), [&](size_t lesser) {
    for (size_t greater = 0; greater < cells.width() && cells.IsNumeric(lesser); ++greater) {
      if (greater == lesser || !cells.IsNumeric(greater) ||
          cells.IsDate(greater) != cells.IsDate(lesser))
        continue;
      if (const std::optional<bool> strict = FindOrder(cells, lesser, greater))
        found[lesser].push_back(MakeOrder(lesser, greater, *strict));
    }
  });
  for (std::vector<ConstraintPointer>& orders : found) {
    for (ConstraintPointer& order : orders) {
      const double exceptions = Obedience::Of(*order, cells).exceptions();
      search.book.Enforce(std::move(order), RuleBook::Duty::kChecks, exceptions);
    }
  }
}

}  // namespace churnlab
